package io.reactor.examples.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.CodecException;
import io.reactor.codec.Decoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads commands in both of their forms: an array of words, each behind its length, as in
 * {@code *2\r\n$3\r\nGET\r\n$3\r\ntea\r\n}, or a line that a person can type, as in {@code GET tea\r\n}.
 *
 * <p>A command stays in the input until it is whole, so the pool's limit covers it. The decoder remembers how far it has
 * checked, because starting afresh whenever more arrives would take quadratic time.
 */
final class CommandDecoder extends Decoder {
    static final int MAX_COMMAND_BYTES = 16 * 1024 * 1024;
    static final int MAX_WORDS = 64 * 1024;
    static final int MAX_INLINE_BYTES = 64 * 1024;

    /** A header is a mark, a number and CRLF. It is short, so reading it again for each piece costs little. */
    private static final int MAX_HEADER_BYTES = 16;

    private static final int UNKNOWN = -1;
    private static final byte LF = '\n';
    private static final short CRLF = ('\r' << 8) | LF;
    private static final int CRLF_BYTES = 2;

    /** A distance from the reader index, since the input may move between calls. */
    private int checkedBytes;

    private int uncheckedWords = UNKNOWN;

    @Override
    protected @Nullable Command decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
        boolean isArray = in.getByte(in.readerIndex()) == '*';
        boolean isWhole = isArray ? checkArray(in) : checkInline(in);
        if (!isWhole) {
            return null;
        }
        List<String> words = isArray ? readArray(in) : InlineWords.split(in.readString(checkedBytes, ISO_8859_1));
        checkedBytes = 0;
        uncheckedWords = UNKNOWN;
        return words.isEmpty() ? null : Command.of(words);
    }

    private boolean checkInline(Buffer in) throws CodecException {
        int lineFeed = in.indexOf(LF, in.readerIndex() + checkedBytes, in.writerIndex());
        checkedBytes = lineFeed < 0 ? in.readableBytes() : lineFeed + 1 - in.readerIndex();
        if (checkedBytes > MAX_INLINE_BYTES) {
            throw new CodecException("An inline command is longer than " + MAX_INLINE_BYTES + " bytes");
        }
        return lineFeed >= 0;
    }

    private boolean checkArray(Buffer in) throws CodecException {
        if (uncheckedWords == UNKNOWN) {
            Header count = Header.at(in, in.readerIndex(), '*');
            if (count == null) {
                return false;
            }
            if (count.number > MAX_WORDS) {
                throw new CodecException("A command has more than " + MAX_WORDS + " words");
            }
            checkedBytes = count.bytes;
            uncheckedWords = (int) count.number;
        }
        while (uncheckedWords > 0 && checkWord(in)) {
            uncheckedWords--;
        }
        return uncheckedWords == 0;
    }

    private boolean checkWord(Buffer in) throws CodecException {
        Header length = Header.at(in, in.readerIndex() + checkedBytes, '$');
        if (length == null) {
            return false;
        }
        long bytesWithWord = checkedBytes + length.bytes + length.number + CRLF_BYTES;
        if (bytesWithWord > MAX_COMMAND_BYTES) {
            throw new CodecException("A command is longer than " + MAX_COMMAND_BYTES + " bytes");
        }
        if (bytesWithWord > in.readableBytes()) {
            return false;
        }
        checkedBytes = (int) bytesWithWord;
        if (in.getShort(in.readerIndex() + checkedBytes - CRLF_BYTES) != CRLF) {
            throw new CodecException("Expected CRLF after a word of " + length.number + " bytes");
        }
        return true;
    }

    private static List<String> readArray(Buffer in) throws CodecException {
        var words = new ArrayList<String>();
        for (int left = Header.read(in, '*'); left > 0; left--) {
            words.add(in.readString(Header.read(in, '$'), ISO_8859_1));
            in.skipBytes(CRLF_BYTES);
        }
        return words;
    }

    private record Header(long number, int bytes) {
        /** Returns null if it has not all arrived. */
        static @Nullable Header at(Buffer in, int start, char mark) throws CodecException {
            int end = Math.min(in.writerIndex(), start + MAX_HEADER_BYTES);
            int lineFeed = in.indexOf(LF, start, end);
            if (lineFeed < 0 && end - start < MAX_HEADER_BYTES) {
                return null;
            }
            int lastDigit = lineFeed - CRLF_BYTES;
            if (lastDigit <= start || in.getByte(start) != mark || in.getShort(lastDigit + 1) != CRLF) {
                throw malformed(mark);
            }
            long number = 0;
            for (int i = start + 1; i <= lastDigit; i++) {
                int digit = in.getByte(i) - '0';
                if (digit < 0 || digit > 9) {
                    throw malformed(mark);
                }
                number = number * 10 + digit;
            }
            return new Header(number, lineFeed + 1 - start);
        }

        /** Reads one that has been checked, and returns its number. */
        static int read(Buffer in, char mark) throws CodecException {
            Header header = Objects.requireNonNull(at(in, in.readerIndex(), mark));
            in.skipBytes(header.bytes);
            return (int) header.number;
        }

        private static CodecException malformed(char mark) {
            return new CodecException("Expected '" + mark + "', digits and CRLF");
        }
    }
}
