package io.reactor.buffer.internal;

import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes buffers from blocks, and follows some of them for leaks. */
public abstract sealed class BlockAllocator implements BufferAllocator permits PooledAllocator, UnpooledAllocator {
    private static final int SAMPLE_INTERVAL = 4096;
    static final int MAX_SMALL_BYTES = 128 << 10;
    private static final long REFUSAL_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(2);

    final long limitBytes;

    private final boolean isNative;
    private final @Nullable LeakTracker leaks;
    private final int sampleMask;
    private final List<Runnable> pressureListeners = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private volatile boolean refusedRecently;
    private volatile long refusedNanos;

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
    public abstract long committedBytes();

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

    /** A recent refusal counts too, since free memory can be too scattered to be of use. */
    public final Pressure pressure() {
        Pressure byShare = Pressure.of(committedBytes(), limitBytes);
        if (refusedRecently && System.nanoTime() - refusedNanos > REFUSAL_MEMORY_NANOS) {
            refusedRecently = false;
        }
        return byShare == Pressure.NONE && refusedRecently ? Pressure.HIGH : byShare;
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

    final void signalAnyPressure() {
        if (pressure() != Pressure.NONE) {
            pressureListeners.forEach(Runnable::run);
        }
    }

    /** Returns whether a loop wants a large block out of the last of the memory, which is kept for its small writes. */
    final boolean wouldTakeReserve(int bytes) {
        return bytes > MAX_SMALL_BYTES
                && Pressure.of(committedBytes() + bytes, limitBytes) == Pressure.FULL
                && !pressureListeners.isEmpty()
                && SerialExecutor.current() != null;
    }

    final MemoryLimitException refuse(int bytes) {
        // Nobody else is to blame for a request that is out of all proportion.
        if (bytes <= limitBytes / 4) {
            refusedNanos = System.nanoTime();
            refusedRecently = true;
        }
        signalAnyPressure();
        return new MemoryLimitException(bytes, stats());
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
