package io.reactor.tls;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.tls.spi.TlsEngine;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Received bytes, seen as TLS records. They are used where they lie; only a record that spans two buffers is copied. */
final class RecordInput {
    static final int CHANGE_CIPHER_SPEC = 20;
    static final int ALERT = 21;
    static final int HANDSHAKE = 22;
    static final int APPLICATION_DATA = 23;
    static final int HEADER_BYTES = 5;

    private static final int MAJOR_VERSION = 3;
    private static final int MAX_BODY_BYTES = TlsEngine.MAX_PLAIN_BYTES + 2048;
    private static final int MIN_ASSEMBLY_BYTES = 256;
    private static final int QUOTED_BYTES = 16;

    private final ArrayDeque<Buffer> waiting = new ArrayDeque<>(1);
    private @Nullable ContiguousBuffer front;
    // Whether the front is memory of our own, in which one record is put together.
    private boolean assembling;
    private long bytes;

    long bytes() {
        return bytes;
    }

    void add(Buffer received) {
        int length = received.readableBytes();
        if (length == 0) {
            received.release();
        } else {
            bytes += length;
            waiting.addLast(received);
        }
    }

    /** Returns whether a whole record is at the front. If not, what there is of it pins little more than its size. */
    boolean hasWholeRecord(BufferAllocator allocator) throws SSLException {
        if (front == null && !takeNextInPlace()) {
            if (waiting.isEmpty()) {
                return false;
            }
            front = (ContiguousBuffer) allocator.allocate(MIN_ASSEMBLY_BYTES);
            assembling = true;
        }
        for (int missing = missingBytes(); missing > 0; missing = missingBytes()) {
            if (!assembling) {
                beginAssembly(allocator, missing);
            }
            Buffer next = waiting.peekFirst();
            if (next == null) {
                return false;
            }
            front().writeBytes(next, Math.min(missing, next.readableBytes()));
            if (!next.isReadable()) {
                waiting.removeFirst().release();
            }
        }
        return true;
    }

    int nextType() {
        return front().getUnsignedByte(front().readerIndex());
    }

    /** Returns the length of the first record, along with the whole records of data behind it that fit the limit. */
    int lengthOfData(int limit) {
        return extend(recordLengthAt(0), limit, APPLICATION_DATA);
    }

    /** As {@link #lengthOfData}, if data is next and lies ready. Otherwise it returns zero. */
    int lengthOfMoreData(int limit) {
        return front != null || takeNextInPlace() ? extend(0, limit, APPLICATION_DATA) : 0;
    }

    /** Returns whether the engine met close_notify. */
    boolean decrypt(TlsEngine engine, int length, ContiguousBuffer plain) throws SSLException {
        int before = front().readableBytes();
        boolean closed = engine.decrypt(front(), length, plain);
        consumed(before - front().readableBytes());
        return closed;
    }

    /** Returns up to this many whole records from the front, without reading them. */
    ByteBuffer copyWholeRecords(int most) {
        int whole = front == null ? 0 : extend(0, Integer.MAX_VALUE, CHANGE_CIPHER_SPEC);
        int length = 0;
        for (int count = 0; count < most && length < whole; count++) {
            length += recordLengthAt(length);
        }
        var copy = new byte[length];
        if (front != null) {
            front.getBytes(front.readerIndex(), copy, 0, copy.length);
        }
        return ByteBuffer.wrap(copy);
    }

    void skip(int length) {
        if (length > 0) {
            front().skipBytes(length);
            consumed(length);
        }
    }

    /** Hands over the next buffer as it is. */
    @Nullable
    Buffer take() {
        Buffer next = front != null ? front : waiting.pollFirst();
        front = null;
        bytes -= next == null ? 0 : next.readableBytes();
        return next;
    }

    void clear() {
        for (Buffer next = take(); next != null; next = take()) {
            next.release();
        }
    }

    private boolean takeNextInPlace() {
        if (waiting.peekFirst() instanceof ContiguousBuffer next && next.isLendable()) {
            waiting.removeFirst();
            front = next;
            assembling = false;
            return true;
        }
        return false;
    }

    private void beginAssembly(BufferAllocator allocator, int missing) {
        ContiguousBuffer received = front();
        int present = received.readableBytes();
        // Memory follows what has arrived, not what was announced.
        long size = Math.max(Math.min(present + missing, 4 * bytes), MIN_ASSEMBLY_BYTES);
        front = (ContiguousBuffer) allocator.allocate((int) size).writeBytes(received);
        assembling = true;
        received.release();
    }

    private void consumed(int length) {
        bytes -= length;
        if (!front().isReadable()) {
            front().release();
            front = null;
        }
    }

    /** Returns how many more bytes the first record needs, or its header if that is incomplete. */
    private int missingBytes() throws SSLException {
        ContiguousBuffer in = front();
        int present = in.readableBytes();
        if ((present > 0 && (nextType() < CHANGE_CIPHER_SPEC || nextType() > APPLICATION_DATA))
                || (present > 1 && in.getByte(in.readerIndex() + 1) != MAJOR_VERSION)) {
            throw notTls();
        }
        if (present < HEADER_BYTES) {
            return HEADER_BYTES - present;
        }
        int length = recordLengthAt(0);
        if (length > HEADER_BYTES + MAX_BODY_BYTES) {
            throw new SSLException("The peer sent a TLS record of " + length + " bytes, which is more than TLS allows");
        }
        return length - present;
    }

    /** Adds whole records from this type up. What follows them may be plain text, so nothing here is an error. */
    private int extend(int length, int limit, int lowestType) {
        ContiguousBuffer in = front();
        int available = Math.min(in.readableBytes(), limit);
        int end = length;
        while (available - end >= HEADER_BYTES) {
            int type = in.getByte(in.readerIndex() + end);
            int next = recordLengthAt(end);
            if (type < lowestType
                    || type > APPLICATION_DATA
                    || in.getByte(in.readerIndex() + end + 1) != MAJOR_VERSION
                    || next > Math.min(available - end, HEADER_BYTES + MAX_BODY_BYTES)) {
                break;
            }
            end += next;
        }
        return end;
    }

    private int recordLengthAt(int offset) {
        return HEADER_BYTES + front().getUnsignedShort(front().readerIndex() + offset + 3);
    }

    private SSLException notTls() {
        var start = new byte[Math.min(front().readableBytes(), QUOTED_BYTES)];
        front().getBytes(front().readerIndex(), start, 0, start.length);
        // Only the first word, since the rest may be a secret.
        Matcher word =
                Pattern.compile("[\\w*+/.-]+(?=[ \r\n]|$)").matcher(new String(start, StandardCharsets.ISO_8859_1));
        return new SSLException(
                word.lookingAt()
                        ? "The peer sent plain text, not TLS. It begins with \"" + word.group() + "\"."
                        : "The peer sent something other than TLS. It begins with 0x"
                                + HexFormat.of().formatHex(start, 0, Math.min(start.length, HEADER_BYTES)) + ".");
    }

    private ContiguousBuffer front() {
        return Objects.requireNonNull(front);
    }
}
