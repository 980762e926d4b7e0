package io.reactor.buffer.internal;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Makes buffers from blocks, and follows some of them for leaks. */
public abstract sealed class BlockAllocator implements BufferAllocator permits PooledAllocator, UnpooledAllocator {
    private static final int SAMPLE_INTERVAL = 4096;

    final long limitBytes;

    private final boolean isNative;
    private final @Nullable LeakTracker leaks;
    private final int sampleMask;
    private final List<Runnable> pressureListeners = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    BlockAllocator(boolean isNative, long limitBytes, LeakCheck leakCheck) {
        this.isNative = isNative;
        this.limitBytes = limitBytes;
        this.leaks = leakCheck == LeakCheck.OFF ? null : new LeakTracker(leakCheck == LeakCheck.EXACT);
        this.sampleMask = leakCheck == LeakCheck.EXACT ? 0 : SAMPLE_INTERVAL - 1;
    }

    public static long defaultLimitBytes() {
        return Math.max(Runtime.getRuntime().maxMemory(), 128L << 20);
    }

    /** Returns a block of at least this size. */
    abstract Block take(int bytes);

    abstract void recycle(Block block);

    /** Returns the memory that new allocations cannot have. */
    abstract long committedBytes();

    @Override
    public final ContiguousBuffer allocate(int capacity, int maxCapacity) {
        if (capacity < 0 || capacity > maxCapacity || capacity > Buffer.MAX_CAPACITY) {
            throw new IllegalArgumentException(
                    "The capacity must be from 0 to " + Math.min(maxCapacity, Buffer.MAX_CAPACITY) + ": " + capacity);
        }
        Block block = allocateBlock(capacity);
        int max = Math.min(maxCapacity, Buffer.MAX_CAPACITY);
        return new ContiguousBuffer(block, 0, 0, Math.min(block.size, max), max);
    }

    @Override
    public final boolean isNative() {
        return isNative;
    }

    @Override
    public void close() {
        closed = true;
        trim();
        if (leaks != null) {
            leaks.checkAllReleased();
        }
    }

    public final long limitBytes() {
        return limitBytes;
    }

    /** Returns whether more than three quarters of the limit is taken. */
    public final boolean isUnderPressure() {
        return committedBytes() > limitBytes - limitBytes / 4;
    }

    /** The listener is called, on the allocating thread, whenever more memory is taken under pressure. */
    public final void addPressureListener(Runnable listener) {
        pressureListeners.add(listener);
    }

    public final void removePressureListener(Runnable listener) {
        pressureListeners.remove(listener);
    }

    final boolean isClosed() {
        return closed;
    }

    final void signalPressure() {
        pressureListeners.forEach(Runnable::run);
    }

    final Block allocateBlock(int bytes) {
        if (closed) {
            throw new IllegalStateException("The allocator is closed");
        }
        Block block = take(bytes);
        block.resetCount();
        return (++block.uses & sampleMask) == 0 && leaks != null ? leaks.track(block) : block;
    }
}
