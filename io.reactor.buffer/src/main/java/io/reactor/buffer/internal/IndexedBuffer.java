package io.reactor.buffer.internal;

import io.reactor.buffer.Buffer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Objects;

/**
 * Indices, range checks and bulk operations, over memory that comes as one or more runs.
 *
 * <p>Release sets all indices to zero, so an access needs no check of its own for it: the range check fails, and its
 * slow path looks for the reason.
 */
public abstract sealed class IndexedBuffer extends Buffer permits ContiguousBuffer, CompositeBuffer {
    int reader;
    int writer;
    int capacity;

    IndexedBuffer(int writer, int capacity) {
        this.writer = writer;
        this.capacity = capacity;
    }

    abstract byte loadByte(int index);

    abstract short loadShort(int index);

    abstract int loadInt(int index);

    abstract long loadLong(int index);

    abstract void storeByte(int index, byte value);

    abstract void storeShort(int index, short value);

    abstract void storeInt(int index, int value);

    abstract void storeLong(int index, long value);

    abstract void loadBytes(int index, byte[] target, int offset, int length);

    abstract void storeBytes(int index, byte[] source, int offset, int length);

    abstract void storeBytes(int index, IndexedBuffer source, int sourceIndex, int length);

    /** Returns the segment that holds the byte at the index. */
    abstract MemorySegment segmentAt(int index);

    /** Returns where that byte is in its segment. */
    abstract long offsetAt(int index);

    /** Returns how many bytes from the index lie in the same segment. */
    abstract int runAt(int index);

    abstract Buffer view(int index, int length);

    abstract BlockAllocator allocator();

    /** Raises the capacity to at least this much, which is within the maximum. */
    abstract void grow(int minCapacity);

    /** Returns how much memory this handle keeps from being reused. */
    public abstract long pinnedBytes();

    @Override
    public final int readerIndex() {
        checkLive();
        return reader;
    }

    @Override
    public final Buffer readerIndex(int index) {
        checkRange(index, 0);
        reader = index;
        return this;
    }

    @Override
    public final int writerIndex() {
        checkLive();
        return writer;
    }

    @Override
    public final Buffer writerIndex(int index) {
        checkLive();
        if (index < reader || index > writer) {
            throw outOfRange("move the writer index to " + index);
        }
        writer = index;
        return this;
    }

    @Override
    public final int readableBytes() {
        checkLive();
        return writer - reader;
    }

    @Override
    public final int capacity() {
        checkLive();
        return capacity;
    }

    @Override
    public final Buffer ensureWritable(int bytes) {
        checkLive();
        if (bytes < 0 || bytes > capacity - writer) {
            makeRoom(bytes);
        }
        return this;
    }

    @Override
    public final Buffer skipBytes(int length) {
        checkReadable(length);
        reader += length;
        return this;
    }

    @Override
    public final byte getByte(int index) {
        return loadByte(written(index, Byte.BYTES));
    }

    @Override
    public final Buffer setByte(int index, int value) {
        put(written(index, Byte.BYTES), (byte) value);
        return this;
    }

    @Override
    public final byte readByte() {
        return loadByte(advanceReader(Byte.BYTES));
    }

    @Override
    public final Buffer writeByte(int value) {
        int index = writable(Byte.BYTES);
        put(index, (byte) value);
        writer = index + Byte.BYTES;
        return this;
    }

    @Override
    public final short getShort(int index) {
        return loadShort(written(index, Short.BYTES));
    }

    @Override
    public final Buffer setShort(int index, int value) {
        put(written(index, Short.BYTES), (short) value);
        return this;
    }

    @Override
    public final short readShort() {
        return loadShort(advanceReader(Short.BYTES));
    }

    @Override
    public final Buffer writeShort(int value) {
        int index = writable(Short.BYTES);
        put(index, (short) value);
        writer = index + Short.BYTES;
        return this;
    }

    @Override
    public final int getInt(int index) {
        return loadInt(written(index, Integer.BYTES));
    }

    @Override
    public final Buffer setInt(int index, int value) {
        put(written(index, Integer.BYTES), value);
        return this;
    }

    @Override
    public final int readInt() {
        return loadInt(advanceReader(Integer.BYTES));
    }

    @Override
    public final Buffer writeInt(int value) {
        int index = writable(Integer.BYTES);
        put(index, value);
        writer = index + Integer.BYTES;
        return this;
    }

    @Override
    public final long getLong(int index) {
        return loadLong(written(index, Long.BYTES));
    }

    @Override
    public final Buffer setLong(int index, long value) {
        put(written(index, Long.BYTES), value);
        return this;
    }

    @Override
    public final long readLong() {
        return loadLong(advanceReader(Long.BYTES));
    }

    @Override
    public final Buffer writeLong(long value) {
        int index = writable(Long.BYTES);
        put(index, value);
        writer = index + Long.BYTES;
        return this;
    }

    @Override
    public final Buffer getBytes(int index, byte[] target, int offset, int length) {
        checkRange(index, length);
        Objects.checkFromIndexSize(offset, length, target.length);
        loadBytes(index, target, offset, length);
        return this;
    }

    @Override
    public final Buffer setBytes(int index, byte[] source, int offset, int length) {
        checkRange(index, length);
        Objects.checkFromIndexSize(offset, length, source.length);
        storeBytes(index, source, offset, length);
        return this;
    }

    @Override
    public final Buffer readBytes(byte[] target, int offset, int length) {
        checkReadable(length);
        getBytes(reader, target, offset, length);
        reader += length;
        return this;
    }

    @Override
    public final Buffer readBytes(ByteBuffer target) {
        int length = target.remaining();
        checkReadable(length);
        Runs.copyOut(this, reader, MemorySegment.ofBuffer(target), 0, length);
        target.position(target.limit());
        reader += length;
        return this;
    }

    @Override
    public final Buffer writeBytes(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        ensureWritable(length);
        storeBytes(writer, source, offset, length);
        writer += length;
        return this;
    }

    @Override
    public final Buffer writeBytes(ByteBuffer source) {
        int length = source.remaining();
        ensureWritable(length);
        Runs.copyIn(MemorySegment.ofBuffer(source), 0, this, writer, length);
        source.position(source.limit());
        writer += length;
        return this;
    }

    @Override
    public final Buffer writeBytes(Buffer source, int length) {
        var from = (IndexedBuffer) source;
        from.checkReadable(length);
        ensureWritable(length);
        storeBytes(writer, from, from.reader, length);
        from.reader += length;
        writer += length;
        return this;
    }

    @Override
    public final String getString(int index, int length, Charset charset) {
        checkRange(index, length);
        var bytes = new byte[length];
        getBytes(index, bytes, 0, length);
        return new String(bytes, charset);
    }

    @Override
    public final int indexOf(byte value, int from, int to) {
        checkRange(from, to - from);
        return Runs.indexOf(this, value, from, to);
    }

    @Override
    public final int indexOf(byte[] sequence, int from, int to) {
        checkRange(from, to - from);
        return Runs.indexOf(this, sequence, from, to);
    }

    @Override
    public final boolean contentEquals(Buffer other) {
        int length = readableBytes();
        return length == other.readableBytes()
                && Runs.equal(this, reader, (IndexedBuffer) other, other.readerIndex(), length);
    }

    @Override
    public final Buffer slice(int index, int length) {
        checkRange(index, length);
        return view(index, length);
    }

    @Override
    public final Buffer readSlice(int length) {
        checkReadable(length);
        int index = reader;
        reader = index + length;
        return view(index, length);
    }

    @Override
    public final Buffer copy() {
        int length = readableBytes();
        return copyInto(allocator().allocate(length, MAX_CAPACITY));
    }

    @Override
    public final <X extends Exception> int readWith(ViewCallback<X> callback) throws X {
        return LentViews.read(this, callback);
    }

    @Override
    public final <X extends Exception> int writeWith(int total, ViewCallback<X> callback) throws X {
        return LentViews.write(this, total, callback);
    }

    @Override
    public final String toString() {
        return isReleased()
                ? "Buffer[released]"
                : "Buffer[readerIndex=" + reader + ", writerIndex=" + writer + ", capacity=" + capacity + "]";
    }

    /** Fills a new buffer with the readable bytes, or else releases it. */
    final ContiguousBuffer copyInto(ContiguousBuffer empty) {
        int length = writer - reader;
        try {
            empty.storeBytes(0, this, reader, length);
        } catch (RuntimeException closedByItsOwner) {
            empty.release();
            throw closedByItsOwner;
        }
        empty.writer = length;
        return empty;
    }

    final void clearIndices() {
        reader = 0;
        writer = 0;
        capacity = 0;
    }

    // The choice between the two kinds of buffer has a method of its own. In one that goes on to use this buffer,
    // it would hide from the compiler that a chain of writes has one receiver, and be made for each write of a loop.

    private void put(int index, byte value) {
        storeByte(index, value);
    }

    private void put(int index, short value) {
        storeShort(index, value);
    }

    private void put(int index, int value) {
        storeInt(index, value);
    }

    private void put(int index, long value) {
        storeLong(index, value);
    }

    private int written(int index, int width) {
        if (index < 0 || index > writer - width) {
            throw outOfRange("reach " + width + " bytes at index " + index);
        }
        return index;
    }

    private int advanceReader(int width) {
        int index = reader;
        if (index > writer - width) {
            throw outOfRange("read " + width + " bytes");
        }
        reader = index + width;
        return index;
    }

    private int writable(int width) {
        if (writer > capacity - width) {
            makeRoom(width);
        }
        return writer;
    }

    private void checkReadable(int length) {
        checkLive();
        if (length < 0 || length > writer - reader) {
            throw outOfRange("read " + length + " bytes");
        }
    }

    private void checkRange(int index, int length) {
        checkLive();
        if ((index | length) < 0 || index > writer - length) {
            throw outOfRange("reach " + length + " bytes at index " + index);
        }
    }

    private void makeRoom(int bytes) {
        if (bytes < 0 || bytes > maxCapacity() - writer) {
            throw outOfRange("write " + bytes + " bytes within the maximum capacity of " + maxCapacity());
        }
        grow(writer + bytes);
    }

    final IndexOutOfBoundsException outOfRange(String attempt) {
        checkLive();
        return new IndexOutOfBoundsException("Cannot " + attempt + ": " + this);
    }
}
