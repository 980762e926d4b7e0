package io.reactor.buffer.internal;

import io.reactor.base.internal.Handles;
import io.reactor.buffer.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A handle on one range of one {@link Block}. */
public final class ContiguousBuffer extends IndexedBuffer {
    private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int REFERENCES_PER_REFILL = 256;
    private static final VarHandle REFERENCES =
            Handles.field(MethodHandles.lookup(), ContiguousBuffer.class, "references", int.class);

    private Block block;
    private MemorySegment segment;
    private int offset;
    private final int maxCapacity;

    // This handle's part of the block's count. A view takes one of them, which needs no atomic operation.
    private int references = 1;

    ContiguousBuffer(Block block, int offset, int writer, int capacity, int maxCapacity) {
        super(writer, capacity);
        this.block = block;
        this.segment = block.segment;
        this.offset = offset;
        this.maxCapacity = maxCapacity;
    }

    public static Buffer wrap(MemorySegment memory) {
        if (memory.byteSize() > MAX_CAPACITY) {
            throw new IllegalArgumentException(
                    "Cannot wrap " + memory.byteSize() + " bytes: the maximum capacity is " + MAX_CAPACITY);
        }
        int length = (int) memory.byteSize();
        return new ContiguousBuffer(Block.wrapping(memory), 0, length, length, length);
    }

    /** Returns whether the memory is native and lives as long as this handle, so that the kernel may have its address. */
    public boolean isLendable() {
        return block.isLendable;
    }

    /** Returns the address of the first readable byte of a lendable buffer. */
    public long readerAddress() {
        return segment.address() + offset + reader;
    }

    public MemorySegment readableSegment() {
        return segment.asSlice((long) offset + reader, readableBytes());
    }

    /** Returns the room after the writer index, to be filled and then counted by {@link #advanceWriter}. */
    public MemorySegment writableSegment() {
        int room = writableBytes();
        return room == block.size ? segment : segment.asSlice((long) offset + writer, room);
    }

    public void advanceWriter(int length) {
        writer += Objects.checkIndex(length, writableBytes() + 1);
    }

    /**
     * Announces that this thread will take slices and is likely to release them itself, which then costs no atomic
     * operation. The same thread must end the returned run, whatever has become of this buffer.
     */
    public @Nullable SliceRun beginSlicing() {
        if (!block.isHeldOnlyBy(references)) {
            return null;
        }
        block.retain(references, 1);
        block.beginTally();
        return new SliceRun(block);
    }

    @Override
    public long pinnedBytes() {
        return block.size;
    }

    @Override
    public int maxCapacity() {
        checkLive();
        return maxCapacity;
    }

    @Override
    public boolean isNative() {
        checkLive();
        return segment.isNative();
    }

    @Override
    public Buffer compact() {
        int length = readableBytes();
        if (block.isHeldOnlyBy(references) && !block.isWrapped()) {
            MemorySegment.copy(segment, (long) offset + reader, segment, offset, length);
        } else {
            moveTo(block.allocator.allocateBlock(capacity), reader, length);
        }
        reader = 0;
        writer = length;
        return this;
    }

    @Override
    protected void deallocate() {
        clearIndices();
        Shelf home = block.shelf;
        if (home != null && home.isReleasedOnlyByCurrentThread()) {
            int held = references;
            references = 0;
            block.release(held);
        } else {
            giveBackAwayFromHome(home);
        }
    }

    private void giveBackAwayFromHome(@Nullable Shelf home) {
        if (!block.isWrapped() && (home == null || !home.leaveToOwner(this))) {
            giveBackAtomically();
        }
    }

    /** Of two threads that race to release this handle, only one finds references in it. */
    void giveBackAtomically() {
        int held = (int) REFERENCES.getAndSet(this, 0);
        if (held > 0) {
            block.release(held);
        }
    }

    @Override
    byte loadByte(int index) {
        return segment.get(ValueLayout.JAVA_BYTE, offsetAt(index));
    }

    @Override
    short loadShort(int index) {
        return segment.get(SHORT, offsetAt(index));
    }

    @Override
    int loadInt(int index) {
        return segment.get(INT, offsetAt(index));
    }

    @Override
    long loadLong(int index) {
        return segment.get(LONG, offsetAt(index));
    }

    @Override
    void storeByte(int index, byte value) {
        segment.set(ValueLayout.JAVA_BYTE, offsetAt(index), value);
    }

    @Override
    void storeShort(int index, short value) {
        segment.set(SHORT, offsetAt(index), value);
    }

    @Override
    void storeInt(int index, int value) {
        segment.set(INT, offsetAt(index), value);
    }

    @Override
    void storeLong(int index, long value) {
        segment.set(LONG, offsetAt(index), value);
    }

    @Override
    void loadBytes(int index, byte[] target, int targetOffset, int length) {
        MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, offsetAt(index), target, targetOffset, length);
    }

    @Override
    void storeBytes(int index, byte[] source, int sourceOffset, int length) {
        MemorySegment.copy(source, sourceOffset, segment, ValueLayout.JAVA_BYTE, offsetAt(index), length);
    }

    @Override
    MemorySegment segmentAt(int index) {
        return segment;
    }

    @Override
    long offsetAt(int index) {
        return (long) offset + index;
    }

    @Override
    int runAt(int index) {
        int run = capacity - index;
        if (run <= 0) {
            // Only after a racing release, and a loop over runs would never end.
            throw outOfRange("reach index " + index);
        }
        return run;
    }

    @Override
    BlockAllocator allocator() {
        return block.allocator;
    }

    @Override
    ContiguousBuffer view(int index, int length) {
        if (references == 1) {
            block.retain(references, REFERENCES_PER_REFILL);
            references += REFERENCES_PER_REFILL;
        }
        references--;
        return new ContiguousBuffer(block, offset + index, length, length, length);
    }

    @Override
    void grow(int minCapacity) {
        // A third more keeps appending linear, and never skips a size class.
        int wanted = (int) Math.clamp(capacity + capacity / 3L, minCapacity, (long) maxCapacity);
        moveTo(block.allocator.allocateBlock(wanted), 0, writer);
        capacity = Math.min(block.size, maxCapacity);
    }

    private void moveTo(Block target, int index, int length) {
        try {
            MemorySegment.copy(segment, offsetAt(index), target.segment, 0, length);
        } catch (RuntimeException closedByItsOwner) {
            target.release(1);
            throw closedByItsOwner;
        }
        block.release(references);
        block = target;
        segment = target.segment;
        offset = 0;
        references = 1;
    }

    /** Holds one reference of its own, in case the buffer is released or moves during the run. */
    public final class SliceRun {
        private final Block sliced;

        private SliceRun(Block sliced) {
            this.sliced = sliced;
        }

        public void end() {
            long regained = sliced.endTally() + 1;
            if (block == sliced && !isReleased() && regained <= Integer.MAX_VALUE - references) {
                references += (int) regained;
            } else {
                sliced.release(regained);
            }
        }
    }
}
