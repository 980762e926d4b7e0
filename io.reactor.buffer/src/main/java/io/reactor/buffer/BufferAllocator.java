package io.reactor.buffer;

import io.reactor.buffer.internal.BlockAllocator;
import io.reactor.buffer.internal.PooledAllocator;
import io.reactor.buffer.internal.UnpooledAllocator;
import java.nio.charset.Charset;
import java.util.Objects;

/**
 * A source of buffers. Safe to use from any thread, and its buffers may be released on any thread.
 *
 * @see #builder()
 */
public sealed interface BufferAllocator extends AutoCloseable permits BlockAllocator {
    /** Returns the process-wide pool of native memory, which event loops use by default. It cannot be closed. */
    static BufferAllocator shared() {
        return PooledAllocator.shared();
    }

    /** Begins an allocator that is, unless changed, pooled and native, with sampled leak checks. */
    static Builder builder() {
        return new Builder();
    }

    /**
     * Returns an empty buffer, owned by the caller, with at least this capacity.
     *
     * @throws MemoryLimitException if the allocator is at its limit
     */
    default Buffer allocate(int capacity) {
        return allocate(capacity, Buffer.MAX_CAPACITY);
    }

    /** As {@link #allocate(int)}, for a buffer that never grows past the maximum. */
    Buffer allocate(int capacity, int maxCapacity);

    /** Returns a buffer, owned by the caller, with a copy of the bytes. */
    default Buffer copyOf(byte[] bytes) {
        return allocate(bytes.length).writeBytes(bytes);
    }

    /** Returns a buffer, owned by the caller, with the encoded text. */
    default Buffer copyOf(CharSequence text, Charset charset) {
        return copyOf(text.toString().getBytes(charset));
    }

    /** Returns whether buffers lie outside the Java heap. */
    boolean isNative();

    /** Returns current figures. They are approximate while other threads allocate. */
    Stats stats();

    /**
     * Hands idle memory back now, rather than after a few seconds. Other threads empty their caches soon after. An idle
     * pool keeps at most 4 MiB, or an eighth of its limit if that is less.
     */
    void trim();

    /**
     * Refuses further allocation and frees the memory. Buffers that are still live stay usable until released, but
     * cannot grow.
     *
     * @throws IllegalStateException under {@link LeakCheck#EXACT}, naming where each unreleased buffer was allocated
     */
    @Override
    void close();

    /**
     * An allocator's figures.
     *
     * @param usedBytes memory behind live buffers
     * @param cachedBytes free memory in the caches of executor threads
     * @param reservedBytes memory taken from the system, in use or not
     * @param limitBytes the most that may be reserved
     * @param threadCaches the number of threads with a cache
     */
    record Stats(long usedBytes, long cachedBytes, long reservedBytes, long limitBytes, int threadCaches) {}

    /** How an allocator looks for buffers that were never released. */
    enum LeakCheck {
        /** Not at all. */
        OFF,
        /** Follows one allocation in 4,096, and logs an error if it is garbage collected unreleased. */
        SAMPLED,
        /** Follows every allocation, and also makes {@link BufferAllocator#close()} throw. For tests. */
        EXACT
    }

    /** Settings for a new allocator. */
    final class Builder {
        private boolean heap;
        private boolean pooled = true;
        private long limitBytes = BlockAllocator.defaultLimitBytes();
        private LeakCheck leakCheck = LeakCheck.SAMPLED;

        private Builder() {}

        /** Uses the Java heap instead of native memory. */
        public Builder heap() {
            heap = true;
            return this;
        }

        /** Takes new memory for each buffer, and leaves it to the garbage collector. */
        public Builder unpooled() {
            pooled = false;
            return this;
        }

        /** Limits the memory held, to 1 MiB or more. The default is the maximum heap size, and at least 128 MiB. */
        public Builder limitBytes(long limitBytes) {
            if (limitBytes < 1 << 20) {
                throw new IllegalArgumentException("The limit must be at least 1 MiB: " + limitBytes);
            }
            this.limitBytes = limitBytes;
            return this;
        }

        /** Sets how leaks are looked for. */
        public Builder leakCheck(LeakCheck leakCheck) {
            this.leakCheck = Objects.requireNonNull(leakCheck, "leakCheck");
            return this;
        }

        /** Returns the allocator, which is the caller's to close. */
        public BufferAllocator build() {
            return pooled
                    ? new PooledAllocator(!heap, limitBytes, leakCheck)
                    : new UnpooledAllocator(!heap, limitBytes, leakCheck);
        }
    }
}
