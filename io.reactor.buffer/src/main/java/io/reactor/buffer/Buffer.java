package io.reactor.buffer;

import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.internal.CompositeBuffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.buffer.internal.IndexedBuffer;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/**
 * Bytes with a reader index and a writer index.
 *
 * <pre>
 * 0 ... already read ... readerIndex ... readable ... writerIndex ... writable ... capacity ... maxCapacity
 * </pre>
 *
 * <p>{@code read} and {@code write} methods move an index, and writing grows the buffer up to its maximum. {@code get}
 * and {@code set} methods take an index below the writer index and move nothing, so memory that was never written
 * cannot be seen. Numbers are big-endian unless the name ends in {@code LE}. Going out of range throws
 * {@link IndexOutOfBoundsException} and changes nothing. After {@link #release()}, every use throws
 * {@link IllegalStateException}.
 *
 * <p>Slices, shares, composites and wrapped buffers are views: they do not grow, and each is a handle of its own, to be
 * released or handed on. A {@code set} shows in all views of the same bytes, until the buffer they came from moves to
 * new memory to grow. A buffer belongs to one thread at a time, and is equal only to itself.
 */
public abstract sealed class Buffer extends ReferenceCounted permits IndexedBuffer {
    /** The largest capacity of any buffer. */
    public static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

    /** Only the library makes buffers: see {@link BufferAllocator}. */
    protected Buffer() {}

    /** Returns a view, owned by the caller, in which the whole array is readable. The array is not copied. */
    public static Buffer wrap(byte[] bytes) {
        return wrap(MemorySegment.ofArray(bytes));
    }

    /**
     * Returns a view, owned by the caller, of the remaining bytes. The position and limit of the argument do not
     * change.
     */
    public static Buffer wrap(ByteBuffer bytes) {
        return wrap(MemorySegment.ofBuffer(bytes));
    }

    /**
     * Returns a view, owned by the caller, in which the whole segment is readable. The segment stays the caller's to
     * close.
     */
    public static Buffer wrap(MemorySegment bytes) {
        return ContiguousBuffer.wrap(bytes);
    }

    /**
     * Returns one view, owned by the caller, of the readable bytes of all the parts. It takes the parts over: their
     * handles are released.
     */
    public static Buffer composite(Buffer... parts) {
        return CompositeBuffer.of(parts);
    }

    // Indices and room

    /** Returns where the next read begins. */
    public abstract int readerIndex();

    /** Moves the reader index to anywhere up to the writer index. */
    public abstract Buffer readerIndex(int index);

    /** Returns where the next write begins. */
    public abstract int writerIndex();

    /**
     * Moves the writer index back, no further than the reader index. Only writing moves it forward, and what that
     * overwrites changes in all views, as with a {@code set}.
     */
    public abstract Buffer writerIndex(int index);

    /** Returns the number of bytes between the indices. */
    public abstract int readableBytes();

    @Override
    public final long sizeInBytes() {
        return readableBytes();
    }

    /** Returns whether there is a byte to read. */
    public final boolean isReadable() {
        return readableBytes() > 0;
    }

    /** Returns how many bytes can be written without growing. */
    public final int writableBytes() {
        return capacity() - writerIndex();
    }

    /** Returns how many bytes the buffer holds without growing. */
    public abstract int capacity();

    /** Returns how far the buffer may grow. */
    public abstract int maxCapacity();

    /** Returns whether all the memory is outside the Java heap. */
    public abstract boolean isNative();

    /** Grows now, if needed, to take this many more bytes. */
    public abstract Buffer ensureWritable(int bytes);

    /** Moves the reader index forward. */
    public abstract Buffer skipBytes(int length);

    /** Drops the bytes already read, and moves the rest to index zero. Other views keep the bytes that they show. */
    public abstract Buffer compact();

    /** Drops all bytes. Other views keep the bytes that they show. */
    public final Buffer clear() {
        return readerIndex(writerIndex()).compact();
    }

    // Numbers

    /** Returns the byte at the index. */
    public abstract byte getByte(int index);

    /** Overwrites the byte at the index. */
    public abstract Buffer setByte(int index, int value);

    /** Reads a byte. */
    public abstract byte readByte();

    /** Writes the low 8 bits as a byte. */
    public abstract Buffer writeByte(int value);

    /** Returns the unsigned byte at the index. */
    public final int getUnsignedByte(int index) {
        return Byte.toUnsignedInt(getByte(index));
    }

    /** Reads an unsigned byte. */
    public final int readUnsignedByte() {
        return Byte.toUnsignedInt(readByte());
    }

    /** Returns the short at the index. */
    public abstract short getShort(int index);

    /** Overwrites the short at the index. */
    public abstract Buffer setShort(int index, int value);

    /** Reads a short. */
    public abstract short readShort();

    /** Writes the low 16 bits as a short. */
    public abstract Buffer writeShort(int value);

    /** Returns the little-endian short at the index. */
    public final short getShortLE(int index) {
        return Short.reverseBytes(getShort(index));
    }

    /** Overwrites the little-endian short at the index. */
    public final Buffer setShortLE(int index, int value) {
        return setShort(index, Short.reverseBytes((short) value));
    }

    /** Reads a little-endian short. */
    public final short readShortLE() {
        return Short.reverseBytes(readShort());
    }

    /** Writes the low 16 bits as a little-endian short. */
    public final Buffer writeShortLE(int value) {
        return writeShort(Short.reverseBytes((short) value));
    }

    /** Returns the unsigned short at the index. */
    public final int getUnsignedShort(int index) {
        return Short.toUnsignedInt(getShort(index));
    }

    /** Reads an unsigned short. */
    public final int readUnsignedShort() {
        return Short.toUnsignedInt(readShort());
    }

    /** Returns the little-endian unsigned short at the index. */
    public final int getUnsignedShortLE(int index) {
        return Short.toUnsignedInt(getShortLE(index));
    }

    /** Reads a little-endian unsigned short. */
    public final int readUnsignedShortLE() {
        return Short.toUnsignedInt(readShortLE());
    }

    /** Returns the int at the index. */
    public abstract int getInt(int index);

    /** Overwrites the int at the index. */
    public abstract Buffer setInt(int index, int value);

    /** Reads an int. */
    public abstract int readInt();

    /** Writes an int. */
    public abstract Buffer writeInt(int value);

    /** Returns the little-endian int at the index. */
    public final int getIntLE(int index) {
        return Integer.reverseBytes(getInt(index));
    }

    /** Overwrites the little-endian int at the index. */
    public final Buffer setIntLE(int index, int value) {
        return setInt(index, Integer.reverseBytes(value));
    }

    /** Reads a little-endian int. */
    public final int readIntLE() {
        return Integer.reverseBytes(readInt());
    }

    /** Writes a little-endian int. */
    public final Buffer writeIntLE(int value) {
        return writeInt(Integer.reverseBytes(value));
    }

    /** Returns the unsigned int at the index. */
    public final long getUnsignedInt(int index) {
        return Integer.toUnsignedLong(getInt(index));
    }

    /** Reads an unsigned int. */
    public final long readUnsignedInt() {
        return Integer.toUnsignedLong(readInt());
    }

    /** Returns the little-endian unsigned int at the index. */
    public final long getUnsignedIntLE(int index) {
        return Integer.toUnsignedLong(getIntLE(index));
    }

    /** Reads a little-endian unsigned int. */
    public final long readUnsignedIntLE() {
        return Integer.toUnsignedLong(readIntLE());
    }

    /** Returns the long at the index. */
    public abstract long getLong(int index);

    /** Overwrites the long at the index. */
    public abstract Buffer setLong(int index, long value);

    /** Reads a long. */
    public abstract long readLong();

    /** Writes a long. */
    public abstract Buffer writeLong(long value);

    /** Returns the little-endian long at the index. */
    public final long getLongLE(int index) {
        return Long.reverseBytes(getLong(index));
    }

    /** Overwrites the little-endian long at the index. */
    public final Buffer setLongLE(int index, long value) {
        return setLong(index, Long.reverseBytes(value));
    }

    /** Reads a little-endian long. */
    public final long readLongLE() {
        return Long.reverseBytes(readLong());
    }

    /** Writes a little-endian long. */
    public final Buffer writeLongLE(long value) {
        return writeLong(Long.reverseBytes(value));
    }

    /** Returns the float at the index. */
    public final float getFloat(int index) {
        return Float.intBitsToFloat(getInt(index));
    }

    /** Overwrites the float at the index. */
    public final Buffer setFloat(int index, float value) {
        return setInt(index, Float.floatToRawIntBits(value));
    }

    /** Reads a float. */
    public final float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    /** Writes a float. */
    public final Buffer writeFloat(float value) {
        return writeInt(Float.floatToRawIntBits(value));
    }

    /** Returns the little-endian float at the index. */
    public final float getFloatLE(int index) {
        return Float.intBitsToFloat(getIntLE(index));
    }

    /** Overwrites the little-endian float at the index. */
    public final Buffer setFloatLE(int index, float value) {
        return setIntLE(index, Float.floatToRawIntBits(value));
    }

    /** Reads a little-endian float. */
    public final float readFloatLE() {
        return Float.intBitsToFloat(readIntLE());
    }

    /** Writes a little-endian float. */
    public final Buffer writeFloatLE(float value) {
        return writeIntLE(Float.floatToRawIntBits(value));
    }

    /** Returns the double at the index. */
    public final double getDouble(int index) {
        return Double.longBitsToDouble(getLong(index));
    }

    /** Overwrites the double at the index. */
    public final Buffer setDouble(int index, double value) {
        return setLong(index, Double.doubleToRawLongBits(value));
    }

    /** Reads a double. */
    public final double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    /** Writes a double. */
    public final Buffer writeDouble(double value) {
        return writeLong(Double.doubleToRawLongBits(value));
    }

    /** Returns the little-endian double at the index. */
    public final double getDoubleLE(int index) {
        return Double.longBitsToDouble(getLongLE(index));
    }

    /** Overwrites the little-endian double at the index. */
    public final Buffer setDoubleLE(int index, double value) {
        return setLongLE(index, Double.doubleToRawLongBits(value));
    }

    /** Reads a little-endian double. */
    public final double readDoubleLE() {
        return Double.longBitsToDouble(readLongLE());
    }

    /** Writes a little-endian double. */
    public final Buffer writeDoubleLE(double value) {
        return writeLongLE(Double.doubleToRawLongBits(value));
    }

    // Bulk copies

    /** Copies bytes from the index into the array. */
    public abstract Buffer getBytes(int index, byte[] target, int offset, int length);

    /** Overwrites bytes from the index with those of the array. */
    public abstract Buffer setBytes(int index, byte[] source, int offset, int length);

    /** Reads into part of the array. */
    public abstract Buffer readBytes(byte[] target, int offset, int length);

    /** Reads enough to fill the array. */
    public final Buffer readBytes(byte[] target) {
        return readBytes(target, 0, target.length);
    }

    /** Reads enough to fill the target, and moves its position. */
    public abstract Buffer readBytes(ByteBuffer target);

    /** Returns a copy of the readable bytes, without reading them. */
    public final byte[] toByteArray() {
        var bytes = new byte[readableBytes()];
        getBytes(readerIndex(), bytes, 0, bytes.length);
        return bytes;
    }

    /** Writes part of the array. */
    public abstract Buffer writeBytes(byte[] source, int offset, int length);

    /** Writes the whole array. */
    public final Buffer writeBytes(byte[] source) {
        return writeBytes(source, 0, source.length);
    }

    /** Writes the remaining bytes of the source, and moves its position. */
    public abstract Buffer writeBytes(ByteBuffer source);

    /** Reads this many bytes from the source and writes them here. The caller still owns the source. */
    public abstract Buffer writeBytes(Buffer source, int length);

    /** Reads all that the source has and writes it here. The caller still owns the source. */
    public final Buffer writeBytes(Buffer source) {
        return writeBytes(source, source.readableBytes());
    }

    // Text

    /** Decodes bytes from the index. Malformed input becomes the replacement character, as in {@link String}. */
    public abstract String getString(int index, int length, Charset charset);

    /** Reads and decodes this many bytes. */
    public final String readString(int length, Charset charset) {
        String text = getString(readerIndex(), length, charset);
        skipBytes(length);
        return text;
    }

    /** Encodes and writes the text. */
    public final Buffer writeString(CharSequence text, Charset charset) {
        return writeBytes(text.toString().getBytes(charset));
    }

    /** Decodes the readable bytes, without reading them. */
    public final String toString(Charset charset) {
        return getString(readerIndex(), readableBytes(), charset);
    }

    /** Returns the readable bytes as rows of offset, hexadecimal and printable ASCII. */
    public final String hexDump() {
        return HexDump.of(this);
    }

    // Search

    /** Returns the first index of the value from {@code from} up to but excluding {@code to}, or -1. */
    public abstract int indexOf(byte value, int from, int to);

    /** Returns the first index of the value among the readable bytes, or -1. */
    public final int indexOf(byte value) {
        return indexOf(value, readerIndex(), writerIndex());
    }

    /** Returns the first index at which the whole sequence lies between {@code from} and {@code to}, or -1. */
    public abstract int indexOf(byte[] sequence, int from, int to);

    /** Returns the first index of the sequence among the readable bytes, or -1. */
    public final int indexOf(byte[] sequence) {
        return indexOf(sequence, readerIndex(), writerIndex());
    }

    /** Returns whether both buffers have the same readable bytes. Neither is read or released. */
    public abstract boolean contentEquals(Buffer other);

    // Views and copies

    /** Returns a view in which this range is readable. The caller owns it, and still owns this buffer. */
    public abstract Buffer slice(int index, int length);

    /** Reads this many bytes as a view. The caller owns it, and still owns this buffer. */
    public abstract Buffer readSlice(int length);

    /** Returns a view, owned by the caller, of all bytes written so far, with the same indices. */
    @Override
    public final Buffer share() {
        return slice(0, writerIndex()).readerIndex(readerIndex());
    }

    @Override
    public final Buffer keep() {
        super.keep();
        return this;
    }

    /**
     * Returns a copy of the readable bytes, owned by the caller. It comes from this buffer's allocator, if there is
     * one.
     */
    public abstract Buffer copy();

    /**
     * Lends the readable bytes as read-only {@code ByteBuffer}s, in order, and reads as many as the callback consumes.
     * It stops at the first one that is not consumed entirely. Neither they nor this buffer may be used otherwise until
     * the call returns, and they must not be used after it.
     *
     * @return the number of bytes read
     */
    public abstract <X extends Exception> int readWith(ViewCallback<X> reader) throws X;

    /**
     * Lends room for this many bytes as {@code ByteBuffer}s, and counts what the callback puts in them as written. The
     * rules are those of {@link #readWith}.
     *
     * @return the number of bytes written
     */
    public abstract <X extends Exception> int writeWith(int length, ViewCallback<X> writer) throws X;

    /** Returns a stream that reads from this buffer. Closing it does not release the buffer. */
    public final InputStream asInputStream() {
        checkLive();
        return BufferStreams.input(this);
    }

    /** Returns a stream that writes to this buffer. Closing it does not release the buffer. */
    public final OutputStream asOutputStream() {
        checkLive();
        return BufferStreams.output(this);
    }

    /**
     * Uses a {@code ByteBuffer} that is valid only during the call, on the thread that asked for it.
     *
     * @param <X> what it may throw
     */
    @FunctionalInterface
    public interface ViewCallback<X extends Exception> {
        /** Moves the view's position past the bytes that it consumed or produced. */
        void accept(ByteBuffer view) throws X;
    }
}
