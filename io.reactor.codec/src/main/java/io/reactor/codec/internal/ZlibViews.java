package io.reactor.codec.internal;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import java.nio.ByteBuffer;

/**
 * Shows buffers to zlib. The JDK holds a shared arena open for the length of each call, but remembers its input after
 * it, so a caller sets {@link #NO_INPUT} before the buffer can be released.
 */
final class ZlibViews {
    static final byte[] NO_INPUT = {};

    private static final int MIN_PIECE_BYTES = 512;
    private static final int MAX_PIECE_BYTES = 64 << 10;
    private static final int MAX_COPIED_BYTES = 8 << 10;

    private ZlibViews() {}

    /**
     * Returns the first of the readable bytes, without reading them. Only the pool's memory is shown in place: a fault
     * in a caller's mapped file would crash the JVM inside zlib, and not every heap segment can be a {@code ByteBuffer}.
     */
    static ByteBuffer input(Buffer in) {
        return input(in, MAX_COPIED_BYTES);
    }

    /** As above, copying no more than this, for a caller that may use only the first few bytes. */
    static ByteBuffer input(Buffer in, int mostCopiedBytes) {
        if (in instanceof ContiguousBuffer whole && whole.isLendable()) {
            return whole.readableSegment().asByteBuffer();
        }
        var copy = new byte[Math.min(in.readableBytes(), Math.min(mostCopiedBytes, MAX_COPIED_BYTES))];
        in.getBytes(in.readerIndex(), copy, 0, copy.length);
        return ByteBuffer.wrap(copy);
    }

    static ByteBuffer room(ContiguousBuffer out) {
        return out.writableSegment().asByteBuffer();
    }

    static ContiguousBuffer allocatePiece(BufferAllocator allocator, long expectedBytes) {
        return (ContiguousBuffer) allocator.allocate(Math.clamp(expectedBytes, MIN_PIECE_BYTES, MAX_PIECE_BYTES));
    }
}
