package io.reactor.codec;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.buffer.internal.IndexedBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A decoder's unread input. A received buffer is decoded in place, and copied only when a message spans two. */
final class Accumulator {
    private static final int SMALL_BYTES = 256;

    private @Nullable Buffer buffer;
    // Only memory that was allocated here is written to: a received buffer may be a view of someone else's.
    private boolean appendable;

    boolean isEmpty() {
        return buffer == null;
    }

    Buffer buffer() {
        return Objects.requireNonNull(buffer);
    }

    void start(Buffer received) {
        buffer = received;
        appendable = false;
    }

    /** Takes the received buffer, even if it throws. */
    void append(Buffer received, BufferAllocator allocator) {
        Buffer held = buffer;
        if (held == null || !held.isReadable()) {
            Ownership.discard(held);
            start(received);
            return;
        }
        try (received) {
            int length = received.readableBytes();
            if (length > 0 && (!appendable || held.writableBytes() < length)) {
                // Growing by half keeps the copying linear, and memory follows what has arrived, not what was
                // announced.
                long kept = held.readableBytes();
                moveTo(allocator.allocate(Math.clamp(kept + Math.max(length, kept / 2), 0, Buffer.MAX_CAPACITY)));
            }
            if (length > 0) {
                buffer().writeBytes(received);
            }
        }
    }

    /** Lets go of memory that is large for what is left in it, and returns how much stays pinned. */
    long shrink(BufferAllocator allocator) {
        Buffer held = buffer;
        if (held == null) {
            return 0;
        }
        int left = held.readableBytes();
        if (left == 0) {
            held.release();
            buffer = null;
            return 0;
        }
        if (((IndexedBuffer) held).pinnedBytes() > Math.max(4L * left, SMALL_BYTES)) {
            try {
                moveTo(allocator.allocate(left));
            } catch (MemoryLimitException e) {
                // The bytes are safe where they are.
            }
        }
        return ((IndexedBuffer) buffer()).pinnedBytes();
    }

    /** Hands over the unread bytes, if there are any. */
    @Nullable
    Buffer take() {
        Buffer held = buffer;
        buffer = null;
        if (held != null && (held.isReleased() || !held.isReadable())) {
            held.close();
            return null;
        }
        return held;
    }

    private void moveTo(Buffer target) {
        try (Buffer old = buffer()) {
            buffer = target;
            appendable = true;
            target.writeBytes(old);
        }
    }
}
