package io.reactor.buffer.internal;

import io.reactor.base.internal.Handles;
import io.reactor.buffer.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A handle on one range of one {@link Block}. */
public final class ContiguousBuffer extends IndexedBuffer {
    private static final int REFERENCES_PER_REFILL = 256;
    private static final Block NOTHING = Block.wrapping(MemorySegment.ofArray(new byte[0]));
    private static final VarHandle REFERENCES =
            Handles.field(MethodHandles.lookup(), ContiguousBuffer.class, "references", int.class);

    private Block block;
    private @Nullable ByteBuffer bytes;
    private int offset;
    private final int maxCapacity;

    // This handle's part of the block's count. A view takes one of them, which needs no atomic operation.
    private int references = 1;

    ContiguousBuffer(Block block, int offset, int writer, int capacity, int maxCapacity) {
        super(writer, capacity);
        this.block = block;
        this.bytes = block.bytes;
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
        return block.segment.address() + offset + reader;
    }

    public MemorySegment readableSegment() {
        return block.segment.asSlice((long) offset + reader, readableBytes());
    }

    /** Returns the room after the writer index, to be filled and then counted by {@link #advanceWriter}. */
    public MemorySegment writableSegment() {
        int room = writableBytes();
        return room == block.size ? block.segment : block.segment.asSlice((long) offset + writer, room);
    }

    public void advanceWriter(int length) {
        writer += Objects.checkIndex(length, writableBytes() + 1);
    }

    /** Releases this handle, and returns a new one on its readable bytes. Unlike a slice, that takes no atomic operation. */
    public ContiguousBuffer moveReadable() {
        int length = readableBytes();
        var moved = new ContiguousBuffer(block, offset + reader, length, length, length);
        moved.references = references;
        block = NOTHING;
        release();
        return moved;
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
        return block.segment.isNative();
    }

    @Override
    public Buffer compact() {
        int length = readableBytes();
        if (block.isHeldOnlyBy(references) && !block.isWrapped()) {
            MemorySegment.copy(block.segment, (long) offset + reader, block.segment, offset, length);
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
        return bytes != null ? bytes.get(offset + index) : (byte) block.load(offsetAt(index), Byte.BYTES);
    }

    @Override
    short loadShort(int index) {
        return bytes != null ? bytes.getShort(offset + index) : (short) block.load(offsetAt(index), Short.BYTES);
    }

    @Override
    int loadInt(int index) {
        return bytes != null ? bytes.getInt(offset + index) : (int) block.load(offsetAt(index), Integer.BYTES);
    }

    @Override
    long loadLong(int index) {
        return bytes != null ? bytes.getLong(offset + index) : block.load(offsetAt(index), Long.BYTES);
    }

    @Override
    void storeByte(int index, byte value) {
        if (bytes != null) {
            bytes.put(offset + index, value);
        } else {
            block.store(offsetAt(index), Byte.BYTES, value);
        }
    }

    @Override
    void storeShort(int index, short value) {
        if (bytes != null) {
            bytes.putShort(offset + index, value);
        } else {
            block.store(offsetAt(index), Short.BYTES, value);
        }
    }

    @Override
    void storeInt(int index, int value) {
        if (bytes != null) {
            bytes.putInt(offset + index, value);
        } else {
            block.store(offsetAt(index), Integer.BYTES, value);
        }
    }

    @Override
    void storeLong(int index, long value) {
        if (bytes != null) {
            bytes.putLong(offset + index, value);
        } else {
            block.store(offsetAt(index), Long.BYTES, value);
        }
    }

    @Override
    void loadBytes(int index, byte[] target, int targetOffset, int length) {
        if (bytes != null) {
            bytes.get(offset + index, target, targetOffset, length);
        } else {
            Runs.copyOut(this, index, MemorySegment.ofArray(target), targetOffset, length);
        }
    }

    @Override
    void storeBytes(int index, byte[] source, int sourceOffset, int length) {
        if (bytes != null) {
            bytes.put(offset + index, source, sourceOffset, length);
        } else {
            Runs.copyIn(MemorySegment.ofArray(source), sourceOffset, this, index, length);
        }
    }

    @Override
    void storeBytes(int index, IndexedBuffer source, int sourceIndex, int length) {
        if (bytes != null && source instanceof ContiguousBuffer from && from.bytes != null) {
            bytes.put(offset + index, from.bytes, from.offset + sourceIndex, length);
        } else {
            Runs.copyOut(source, sourceIndex, block.segment, offsetAt(index), length);
        }
    }

    @Override
    MemorySegment segmentAt(int index) {
        return block.segment;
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
            MemorySegment.copy(block.segment, offsetAt(index), target.segment, 0, length);
        } catch (RuntimeException closedByItsOwner) {
            target.release(1);
            throw closedByItsOwner;
        }
        block.release(references);
        block = target;
        bytes = target.bytes;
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
