package io.reactor.http.internal;

import io.reactor.buffer.Buffer;
import io.reactor.http.HttpException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads start lines and fields in the syntax of RFC 9112, which RTSP shares. It knows nothing of exchanges or bodies.
 *
 * <p>A head that has arrived whole is read in the thread's window, and then copied to an array that fits it. Any other
 * is gathered in its own array. A zero follows the input, and stops every scan. A line is scanned when it begins to arrive
 * and when its line feed has, so time is linear however the input is split.
 */
public final class HeadParser {
    private static final String[] COMMON_METHODS = {
        "GET", "POST", "HEAD", "PUT", "DELETE", "OPTIONS", "PATCH", "CONNECT"
    };
    private static final long[] COMMON_METHOD_WORDS =
            Arrays.stream(COMMON_METHODS).mapToLong(Syntax::wordOf).toArray();
    private static final int VERSION_BYTES = "HTTP/1.1".length();
    private static final int STATUS_END = "HTTP/1.1 200".length();
    private static final long PROTOCOL_MASK = (1L << ("HTTP/".length() * Byte.SIZE)) - 1;
    private static final int SPARE_BYTES = 64;
    private static final int SHORT_TARGET_BYTES = 256;

    private final long protocol;
    private final Limits limits;
    private final boolean unfolds;
    // The next head is likely to be much like the last.
    private int expectedBytes = 256;
    private int expectedFields = 8;
    // How far into the connection the window has ever reached.
    private long shownBytes;
    private @Nullable Fields fields;
    private int filled;
    private int lineStart;
    private boolean needsStartLine;
    private String method = "";
    private String target = "";
    private int status;
    private int startLineEnd;
    private int version;

    /**
     * Makes a parser for one connection.
     *
     * @param protocol the four letters that a version begins with
     * @param unfolds whether a line may continue the field before it, which only a client must put up with
     */
    public HeadParser(String protocol, Limits limits, boolean unfolds) {
        this.protocol = Syntax.wordOf(protocol + "/");
        this.limits = limits;
        this.unfolds = unfolds;
    }

    /**
     * Reads up to the end of a request's or a response's head, and returns its fields, or null if it needs more. The
     * parts of the start line stay available until the next call. Empty lines before a head are skipped.
     */
    public @Nullable Fields readHead(Buffer in) throws HttpException {
        if (fields == null) {
            while (in.isReadable() && isLineEnd(in.getByte(in.readerIndex()))) {
                in.skipBytes(1);
            }
            needsStartLine = true;
        }
        return read(in);
    }

    /**
     * As {@link #readHead(Buffer)}, but faster.
     *
     * @param position how many bytes of the connection came before the input, whoever read them
     */
    public @Nullable Fields readHead(Buffer in, long position) throws HttpException {
        Fields head = fields == null && in.isReadable() ? readWhole(in, position) : null;
        return head != null ? head : readHead(in);
    }

    /** As {@link #readHead(Buffer)}, for fields without a start line. */
    public @Nullable Fields readTrailers(Buffer in) throws HttpException {
        return read(in);
    }

    /** Returns whether part of a head has been read. */
    public boolean hasBegun() {
        return fields != null;
    }

    /** Returns the heap that an unfinished head takes, and the last target, which is kept. */
    public int heldBytes() {
        return (fields == null ? 0 : fields.heapBytes()) + (target.length() > SHORT_TARGET_BYTES ? target.length() : 0);
    }

    public boolean isResponse() {
        return status != 0;
    }

    public String method() {
        return method;
    }

    /** Returns the target, which the caller must check. */
    public String target() {
        return target;
    }

    public int status() {
        return status;
    }

    /** Returns the phrase of the response that these fields were just read with. */
    public String reason(Fields head) {
        int from = Math.min(STATUS_END + 1, startLineEnd);
        return Syntax.string(head.bytes, from, startLineEnd);
    }

    /** Returns the version's two digits: 11 for 1.1. */
    public int version() {
        return version;
    }

    /** Reads nothing unless the window shows all of a head. */
    private @Nullable Fields readWhole(Buffer in, long position) throws HttpException {
        HeadMarks marks = HeadMarks.ofThread();
        // Trailers or another connection may take the window after each head, so it is not filled twice with the same.
        int mostBytes = position + expectedBytes < shownBytes ? expectedBytes : Integer.MAX_VALUE;
        int start = marks.show(this, position, in, expectedBytes, Math.min(mostBytes, limits.maxHeadBytes()));
        shownBytes = Math.max(shownBytes, position - start + marks.windowLength);
        var head = new Fields(marks.window, expectedFields);
        filled = marks.windowLength;
        lineStart = start;
        needsStartLine = true;
        if (isLineEnd(marks.window[start]) || !parseLines(marks, head, start)) {
            filled = 0;
            lineStart = 0;
            return null;
        }
        head.bytes = Arrays.copyOfRange(marks.window, start, lineStart + 2);
        in.skipBytes(head.bytes.length);
        return finish(head, lineStart - start);
    }

    private @Nullable Fields read(Buffer in) throws HttpException {
        HeadMarks marks = HeadMarks.ofThread();
        while (in.isReadable()) {
            int before = filled;
            Fields head = copyFrom(in);
            if (before == lineStart || hasLineFeed(head.bytes, before)) {
                marks.mark(head.bytes, lineStart, filled);
                if (parseLines(marks, head, 0)) {
                    in.skipBytes(lineStart + 2 - before);
                    return finish(head, lineStart);
                }
            }
            in.skipBytes(filled - before);
            if (needsStartLine && (filled > limits.maxLineBytes() + 1 || filled == limits.maxHeadBytes())) {
                throw startLineTooLong();
            }
            if (filled == limits.maxHeadBytes()) {
                throw limits.headTooLong();
            }
        }
        return null;
    }

    private Fields copyFrom(Buffer in) {
        int count =
                Math.min(Math.min(in.readableBytes(), Math.max(expectedBytes, filled)), limits.maxHeadBytes() - filled);
        int needed = filled + count + Long.BYTES;
        Fields head = fields;
        if (head == null) {
            head = new Fields(new byte[needed], expectedFields);
            fields = head;
        } else if (needed > head.bytes.length) {
            head.bytes = Arrays.copyOf(head.bytes, Math.max(needed, filled + filled / 2));
        }
        in.getBytes(in.readerIndex(), head.bytes, filled, count);
        filled += count;
        return head;
    }

    private Fields finish(Fields head, int length) {
        head.end = length;
        expectedBytes = length + SPARE_BYTES;
        expectedFields = head.size();
        fields = null;
        filled = 0;
        lineStart = 0;
        return head;
    }

    /** Returns whether it has reached the empty line of the head that begins at the start. */
    private boolean parseLines(HeadMarks marks, Fields head, int start) throws HttpException {
        byte[] bytes = head.bytes;
        if (needsStartLine && !parseStartLine(marks, bytes, start)) {
            return false;
        }
        while (true) {
            int line = lineStart;
            int colon = marks.endOfToken(bytes, line);
            int end = marks.endOfText(bytes, line);
            if (colon > line && bytes[colon] == ':') {
                if (!endsLine(bytes, end)) {
                    return false;
                }
                if (head.size() == limits.maxHeaders()) {
                    throw limits.tooManyFields();
                }
                head.indexLine(line - start, bytes, line, colon - line);
            } else if (colon == filled || bytes[line] == '\r') {
                return endsLine(bytes, colon);
            } else if (unfolds && Syntax.isSpace(bytes[line]) && !head.isEmpty()) {
                if (!endsLine(bytes, end)) {
                    return false;
                }
                bytes[line - 2] = ' ';
                bytes[line - 1] = ' ';
            } else {
                throw new HttpException(400, "A line of the head does not begin with a field's name and a colon");
            }
            lineStart = end + 2;
        }
    }

    private boolean parseStartLine(HeadMarks marks, byte[] bytes, int start) throws HttpException {
        int end = marks.endOfText(bytes, start);
        if (end - start > limits.maxLineBytes()) {
            throw startLineTooLong();
        }
        if (!endsLine(bytes, end)) {
            return false;
        }
        if ((Syntax.wordAt(bytes, start) & PROTOCOL_MASK) == protocol) {
            parseStatusLine(bytes, start, end);
        } else {
            parseRequestLine(bytes, start, marks.endOfToken(bytes, start), end);
        }
        needsStartLine = false;
        startLineEnd = end - start;
        lineStart = end + 2;
        return true;
    }

    private void parseRequestLine(byte[] bytes, int start, int methodEnd, int end) throws HttpException {
        int targetEnd = end - VERSION_BYTES - 1;
        if (methodEnd == start || targetEnd <= methodEnd + 1 || bytes[methodEnd] != ' ' || bytes[targetEnd] != ' ') {
            throw new HttpException(400, "The request line is not a method, a target and a version, one space apart");
        }
        version = parseVersion(bytes, targetEnd + 1);
        status = 0;
        method = methodOf(bytes, start, methodEnd - start);
        target = Syntax.string(bytes, methodEnd + 1, targetEnd);
    }

    private void parseStatusLine(byte[] bytes, int start, int end) throws HttpException {
        int statusEnd = start + STATUS_END;
        if (end < statusEnd || bytes[start + VERSION_BYTES] != ' ' || (end > statusEnd && bytes[statusEnd] != ' ')) {
            throw new HttpException(400, "The status line is not a version, a status and a phrase");
        }
        version = parseVersion(bytes, start);
        status = 100 * digit(bytes[statusEnd - 3]) + 10 * digit(bytes[statusEnd - 2]) + digit(bytes[statusEnd - 1]);
        if (status < 100) {
            throw new HttpException(400, "The status is below 100");
        }
    }

    private int parseVersion(byte[] bytes, int at) throws HttpException {
        if ((Syntax.wordAt(bytes, at) & PROTOCOL_MASK) != protocol || bytes[at + 6] != '.') {
            throw new HttpException(400, "The start line does not name a version of the protocol");
        }
        return 10 * digit(bytes[at + 5]) + digit(bytes[at + 7]);
    }

    /** Returns true if CRLF is at the index, and false if the input ends before it can tell. */
    private boolean endsLine(byte[] bytes, int at) throws HttpException {
        if (bytes[at] == '\r' && bytes[at + 1] == '\n') {
            return true;
        }
        if (at == filled || (bytes[at] == '\r' && at + 1 == filled)) {
            return false;
        }
        throw new HttpException(400, "The head holds a control character, or a line that does not end in CRLF");
    }

    private boolean hasLineFeed(byte[] bytes, int from) {
        for (int at = from; at < filled; at++) {
            if (bytes[at] == '\n') {
                return true;
            }
        }
        return false;
    }

    private HttpException startLineTooLong() {
        return new HttpException(
                414,
                "The start line is longer than " + Math.min(limits.maxLineBytes(), limits.maxHeadBytes()) + " bytes");
    }

    private static String methodOf(byte[] bytes, int start, int length) {
        long word = length < Long.BYTES ? Syntax.wordAt(bytes, start) & ((1L << (length * Byte.SIZE)) - 1) : 0;
        for (int i = 0; i < COMMON_METHODS.length; i++) {
            if (word == COMMON_METHOD_WORDS[i]) {
                return COMMON_METHODS[i];
            }
        }
        return Syntax.string(bytes, start, start + length);
    }

    private static int digit(byte b) throws HttpException {
        if (b < '0' || b > '9') {
            throw new HttpException(400, "The start line lacks a digit in its version or status");
        }
        return b - '0';
    }

    private static boolean isLineEnd(byte b) {
        return b == '\r' || b == '\n';
    }
}
