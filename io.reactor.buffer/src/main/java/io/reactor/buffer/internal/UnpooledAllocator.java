package io.reactor.buffer.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** Takes new memory for each buffer. Release only ends the handle and its charge; the collector frees the memory. */
public final class UnpooledAllocator extends BlockAllocator {
    /** Serves copies of wrapped memory. */
    static final UnpooledAllocator HEAP = new UnpooledAllocator(false, Long.MAX_VALUE, LeakCheck.OFF);

    private final AtomicLong usedBytes = new AtomicLong();

    public UnpooledAllocator(boolean isNative, long limitBytes, LeakCheck leakCheck) {
        super(isNative, limitBytes, leakCheck);
    }

    @Override
    public Stats stats() {
        long used = usedBytes.get();
        return new Stats(used, 0, used, limitBytes, 0);
    }

    @Override
    public void trim() {
        // Nothing idle is kept.
    }

    @Override
    Block take(int bytes) {
        if (wouldTakeReserve(bytes)) {
            throw refuse(bytes);
        }
        long before = usedBytes.getAndUpdate(used -> bytes > limitBytes - used ? used : used + bytes);
        if (bytes > limitBytes - before) {
            throw refuse(bytes);
        }
        signalAnyPressure();
        try {
            MemorySegment memory = isNative() ? Arena.ofAuto().allocate(bytes) : MemorySegment.ofArray(new byte[bytes]);
            return new Block(memory, this, null);
        } catch (OutOfMemoryError e) {
            usedBytes.addAndGet(-bytes);
            throw e;
        }
    }

    @Override
    void recycle(Block block) {
        // A release that races with a move of the same handle gets here twice.
        synchronized (block) {
            if (!block.isReturned) {
                block.isReturned = true;
                usedBytes.addAndGet(-block.size);
            }
        }
    }

    @Override
    public long committedBytes() {
        return usedBytes.get();
    }
}
