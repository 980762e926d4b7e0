package io.reactor.buffer.internal;

import io.reactor.base.internal.Handles;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A counted piece of memory. Pooled blocks are reused; the handles on them never are. */
final class Block {
    private static final VarHandle REFERENCES =
            Handles.field(MethodHandles.lookup(), Block.class, "references", long.class);

    private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final long NO_THREAD = 0;

    final MemorySegment segment;
    // The same memory, unless it is read-only or an array of something other than bytes. An access through this view
    // has the same checks in far less code, which stays fast when it is too deep in a pipeline to be inlined.
    final @Nullable ByteBuffer bytes;
    final int size;
    final BlockAllocator allocator;
    final boolean isLendable;
    final @Nullable Slab slab;

    // Starts anywhere, so that leaked blocks, which are used once, are sampled as often as reused ones.
    int uses = ThreadLocalRandom.current().nextInt();

    // Back with its slab or unpooled allocator. Guarded by the slab's size class, or else by this block.
    boolean isReturned;

    // Of the thread that allocated it, or that now caches it. If that is on the releasing thread, release needs no
    // lookup.
    @Nullable
    Shelf shelf;

    // While one thread cuts this block up, what that thread releases is only tallied, with no atomic operation.
    // Another thread may read a stale id, which is never its own.
    private long tallyingThread = NO_THREAD;
    private long tally;

    private final boolean wrapped;
    private final LeakTracker.@Nullable Allocation tracked;

    @SuppressWarnings("UnusedVariable") // Read through REFERENCES.
    private long references = 1;

    Block(MemorySegment segment, BlockAllocator allocator, @Nullable Slab slab) {
        this(segment, allocator, slab, false, null);
    }

    private Block(
            MemorySegment segment,
            BlockAllocator allocator,
            @Nullable Slab slab,
            boolean wrapped,
            LeakTracker.@Nullable Allocation tracked) {
        this.segment = segment;
        this.bytes = fitsAByteBuffer(segment) ? segment.asByteBuffer() : null;
        this.size = (int) segment.byteSize();
        this.allocator = allocator;
        this.isLendable = segment.isNative() && !wrapped;
        this.slab = slab;
        this.wrapped = wrapped;
        this.tracked = tracked;
    }

    static Block wrapping(MemorySegment callersMemory) {
        return new Block(callersMemory, UnpooledAllocator.HEAP, null, true, null);
    }

    /** Returns a stand-in that only handles refer to, so that it is collected when the last of them is. */
    Block standIn(LeakTracker.Allocation allocation) {
        return new Block(segment, allocator, null, false, allocation);
    }

    /** Reads a big-endian number, where there is no {@link #bytes} view to do it. */
    long load(long offset, int width) {
        return switch (width) {
            case Byte.BYTES -> segment.get(ValueLayout.JAVA_BYTE, offset);
            case Short.BYTES -> segment.get(SHORT, offset);
            case Integer.BYTES -> segment.get(INT, offset);
            default -> segment.get(LONG, offset);
        };
    }

    void store(long offset, int width, long value) {
        switch (width) {
            case Byte.BYTES -> segment.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
            case Short.BYTES -> segment.set(SHORT, offset, (short) value);
            case Integer.BYTES -> segment.set(INT, offset, (int) value);
            default -> segment.set(LONG, offset, value);
        }
    }

    boolean isWrapped() {
        return wrapped;
    }

    boolean isHeldOnlyBy(long count) {
        return (long) REFERENCES.getAcquire(this) == count;
    }

    /** Begins a new use, whatever count the last one left behind. */
    void resetCount() {
        references = 1;
    }

    /** Adds references on behalf of a handle that has this many. */
    void retain(long held, int more) {
        if (isHeldOnlyBy(held)) {
            references = held + more;
        } else {
            var _ = (long) REFERENCES.getAndAdd(this, (long) more);
        }
    }

    /** The caller is the only holder, and keeps a reference until {@link #endTally}, so no release can be the last. */
    void beginTally() {
        tallyingThread = Thread.currentThread().threadId();
    }

    /** Returns the references released meanwhile, which are now the caller's. */
    long endTally() {
        long released = tally;
        tally = 0;
        tallyingThread = NO_THREAD;
        return released;
    }

    void release(long count) {
        if (tallyingThread == Thread.currentThread().threadId()) {
            tally += count;
            return;
        }
        // With no other holder there is nobody to race with.
        if (isHeldOnlyBy(count) || (long) REFERENCES.getAndAdd(this, -count) == count) {
            free();
        }
    }

    private void free() {
        Shelf home = shelf;
        if (tracked != null) {
            try {
                tracked.released();
            } finally {
                Reference.reachabilityFence(this);
            }
        } else if (home != null && home.isOwnedByCurrentThread()) {
            home.add(this);
        } else if (!wrapped) {
            allocator.recycle(this);
        }
    }

    private static boolean fitsAByteBuffer(MemorySegment memory) {
        return !memory.isReadOnly() && (memory.isNative() || memory.heapBase().orElseThrow() instanceof byte[]);
    }
}
