package io.reactor.buffer.internal;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins the pieces of a message. A lone piece stays where it is, a small message is copied together, and a large one
 * becomes a composite, so that it is not copied as it grows. Memory follows what has arrived, not what was announced.
 */
public final class Accumulator {
    private static final int SMALL_BYTES = 256;
    private static final int LARGE_BYTES = 32 << 10;
    private static final int MIN_PART_BYTES = 16 << 10;

    private @Nullable IndexedBuffer buffer;
    // Only memory that was allocated here is written to: a received buffer may be a view of someone else's.
    private boolean appendable;

    public Accumulator() {}

    public boolean isEmpty() {
        return buffer == null;
    }

    public Buffer buffer() {
        return held();
    }

    public int readableBytes() {
        return buffer == null ? 0 : buffer.readableBytes();
    }

    public long pinnedBytes() {
        return buffer == null ? 0 : buffer.pinnedBytes();
    }

    /** Takes the first piece, while it is empty. */
    public void start(Buffer piece) {
        buffer = (IndexedBuffer) piece;
        appendable = false;
    }

    /** Takes the piece, even if it throws. */
    public void append(Buffer piece, BufferAllocator allocator) {
        int kept = readableBytes();
        if (kept == 0) {
            Ownership.discard(buffer);
            start(piece);
            return;
        }
        try (piece) {
            int length = piece.readableBytes();
            if (length == 0) {
                return;
            }
            if (appendable && length <= held().writableBytes()) {
                held().writeBytes(piece);
            } else if (kept >= LARGE_BYTES) {
                appendAsPart((IndexedBuffer) piece, allocator);
            } else {
                // Growing by half keeps the copying linear.
                moveTo(allocator.allocate(Math.addExact(kept, Math.max(length, kept / 2))));
                held().writeBytes(piece);
            }
        }
    }

    /** Lets go of memory that is large for what is left in it, and returns how much stays pinned. */
    public long shrink(BufferAllocator allocator) {
        int left = readableBytes();
        if (left == 0) {
            clear();
        } else if (pinnedBytes() > Math.max(4L * left, SMALL_BYTES)) {
            try {
                moveTo(allocator.allocate(left));
            } catch (MemoryLimitException e) {
                // The bytes are safe where they are.
            }
        }
        return pinnedBytes();
    }

    /** Hands over the unread bytes, if there are any. */
    public @Nullable Buffer take() {
        if (buffer != null && (buffer.isReleased() || !buffer.isReadable())) {
            clear();
        }
        Buffer taken = buffer;
        buffer = null;
        return taken;
    }

    public void clear() {
        Ownership.discard(buffer);
        buffer = null;
    }

    private void appendAsPart(IndexedBuffer piece, BufferAllocator allocator) {
        if (!appendable || !(buffer instanceof CompositeBuffer)) {
            buffer = (IndexedBuffer) CompositeBuffer.of(held());
            appendable = true;
        }
        var whole = (CompositeBuffer) held();
        whole.writeBytes(piece, whole.writableBytes());
        int length = piece.readableBytes();
        if (piece instanceof ContiguousBuffer one && length >= MIN_PART_BYTES && 2L * length >= one.pinnedBytes()) {
            whole.appendPart((ContiguousBuffer) one.readSlice(length));
        } else {
            whole.appendPart((ContiguousBuffer) allocator.allocate(Math.max(length, MIN_PART_BYTES)));
            whole.writeBytes(piece);
        }
    }

    private void moveTo(Buffer target) {
        try (Buffer old = held()) {
            buffer = (IndexedBuffer) target;
            appendable = true;
            target.writeBytes(old);
        }
    }

    private IndexedBuffer held() {
        return Objects.requireNonNull(buffer);
    }
}
