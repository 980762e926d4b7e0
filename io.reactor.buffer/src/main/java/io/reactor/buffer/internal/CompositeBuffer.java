package io.reactor.buffer.internal;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Several contiguous views, none of them empty, seen as one buffer. */
public final class CompositeBuffer extends IndexedBuffer {
    private ContiguousBuffer[] parts;
    // Where each part begins, and last where they all end.
    private int[] starts;
    private int count;
    private long pinnedBytes;
    private int lastFound;

    private CompositeBuffer(List<ContiguousBuffer> parts, int length) {
        super(length, length);
        setParts(parts);
    }

    public static Buffer of(Buffer... buffers) {
        try {
            long length = 0;
            for (Buffer buffer : buffers) {
                length += buffer.readableBytes();
            }
            if (length > MAX_CAPACITY) {
                throw new IllegalArgumentException(
                        "Cannot join " + length + " bytes: the maximum capacity is " + MAX_CAPACITY);
            }
            var parts = new ArrayList<ContiguousBuffer>(buffers.length);
            for (Buffer buffer : buffers) {
                addViews((IndexedBuffer) buffer, buffer.readerIndex(), buffer.readableBytes(), parts);
            }
            return new CompositeBuffer(parts, (int) length);
        } finally {
            for (Buffer buffer : buffers) {
                Ownership.discard(buffer);
            }
        }
    }

    /** Takes over a part, with its bytes and then its room. This buffer must be full. */
    void appendPart(ContiguousBuffer part) {
        if (part.capacity > MAX_CAPACITY - capacity) {
            part.release();
            throw outOfRange("grow beyond " + MAX_CAPACITY + " bytes");
        }
        if (count == parts.length) {
            parts = Arrays.copyOf(parts, 2 * count + 2);
            starts = Arrays.copyOf(starts, parts.length + 1);
        }
        writer += part.writer;
        capacity += part.capacity;
        pinnedBytes += part.pinnedBytes();
        parts[count++] = part;
        starts[count] = capacity;
    }

    /** Reads all the bytes as contiguous views, owned by the caller. */
    public List<ContiguousBuffer> readParts() {
        var views = new ArrayList<ContiguousBuffer>();
        addViews(this, reader, readableBytes(), views);
        reader = writer;
        return views;
    }

    @Override
    public long pinnedBytes() {
        return pinnedBytes;
    }

    @Override
    public int maxCapacity() {
        return capacity();
    }

    @Override
    public boolean isNative() {
        checkLive();
        return Arrays.stream(parts, 0, count).allMatch(Buffer::isNative);
    }

    /** Moves to one new block, since the parts may be shown by other views. */
    @Override
    public Buffer compact() {
        int length = readableBytes();
        if (capacity > 0) {
            ContiguousBuffer joined = copyInto(allocator().allocate(capacity, capacity));
            releaseParts();
            setParts(List.of(joined));
        }
        reader = 0;
        writer = length;
        return this;
    }

    @Override
    protected void deallocate() {
        clearIndices();
        releaseParts();
    }

    @Override
    byte loadByte(int index) {
        return (byte) access(index, Byte.BYTES, false, 0);
    }

    @Override
    void storeByte(int index, byte value) {
        access(index, Byte.BYTES, true, value);
    }

    @Override
    short loadShort(int index) {
        return (short) access(index, Short.BYTES, false, 0);
    }

    @Override
    void storeShort(int index, short value) {
        access(index, Short.BYTES, true, value);
    }

    @Override
    int loadInt(int index) {
        return (int) access(index, Integer.BYTES, false, 0);
    }

    @Override
    void storeInt(int index, int value) {
        access(index, Integer.BYTES, true, value);
    }

    @Override
    long loadLong(int index) {
        return access(index, Long.BYTES, false, 0);
    }

    @Override
    void storeLong(int index, long value) {
        access(index, Long.BYTES, true, value);
    }

    @Override
    void loadBytes(int index, byte[] target, int offset, int length) {
        Runs.copyOut(this, index, MemorySegment.ofArray(target), offset, length);
    }

    @Override
    void storeBytes(int index, byte[] source, int offset, int length) {
        Runs.copyIn(MemorySegment.ofArray(source), offset, this, index, length);
    }

    @Override
    void storeBytes(int index, IndexedBuffer source, int sourceIndex, int length) {
        for (int done = 0, run; done < length; done += run) {
            int at = index + done;
            run = Math.min(length - done, runAt(at));
            Runs.copyOut(source, sourceIndex + done, segmentAt(at), offsetAt(at), run);
        }
    }

    @Override
    MemorySegment segmentAt(int index) {
        return parts[find(index)].segmentAt(0);
    }

    @Override
    long offsetAt(int index) {
        int part = find(index);
        return parts[part].offsetAt(index - starts[part]);
    }

    @Override
    int runAt(int index) {
        return starts[find(index) + 1] - index;
    }

    @Override
    BlockAllocator allocator() {
        return count == 0 ? UnpooledAllocator.HEAP : parts[0].allocator();
    }

    @Override
    Buffer view(int index, int length) {
        var views = new ArrayList<ContiguousBuffer>();
        addViews(this, index, length, views);
        return views.size() == 1 ? views.getFirst() : new CompositeBuffer(views, length);
    }

    @Override
    void grow(int minCapacity) {
        throw new AssertionError("A composite is always at its maximum capacity");
    }

    private static void addViews(IndexedBuffer source, int index, int length, List<ContiguousBuffer> views) {
        for (int done = 0, run; done < length; done += run) {
            int at = index + done;
            run = Math.min(length - done, source.runAt(at));
            views.add(
                    switch (source) {
                        case ContiguousBuffer whole -> whole.view(at, run);
                        case CompositeBuffer joined ->
                            joined.parts[joined.lastFound].view(at - joined.starts[joined.lastFound], run);
                    });
        }
    }

    /** The arrays are whole before they are seen, since a racing use must not meet a null. */
    private void setParts(List<ContiguousBuffer> all) {
        var bounds = new int[all.size() + 1];
        long pinned = 0;
        for (int i = 0; i < all.size(); i++) {
            bounds[i + 1] = bounds[i] + all.get(i).capacity;
            pinned += all.get(i).pinnedBytes();
        }
        parts = all.toArray(new ContiguousBuffer[0]);
        starts = bounds;
        count = all.size();
        pinnedBytes = pinned;
        lastFound = 0;
    }

    /** Returns the part that holds the index, and leaves it in {@link #lastFound}. */
    private int find(int index) {
        if (index < starts[lastFound] || index >= starts[lastFound + 1]) {
            int found = Arrays.binarySearch(starts, 0, count + 1, index);
            lastFound = found >= 0 ? found : -found - 2;
        }
        return lastFound;
    }

    /**
     * Loads or stores a number of any width. Being one large method keeps it from being inlined into callers that see
     * both kinds of buffer, where it would use up the compiler's budget and slow down the contiguous kind.
     */
    private long access(int index, int width, boolean store, long value) {
        int found = find(index);
        ContiguousBuffer part = parts[found];
        int at = index - starts[found];
        if (width > Byte.BYTES && at > part.capacity - width) {
            long loaded = 0;
            for (int i = 0; i < width; i++) {
                int shift = Byte.SIZE * (width - 1 - i);
                loaded |= (access(index + i, Byte.BYTES, store, value >>> shift) & 0xff) << shift;
            }
            return loaded;
        }
        if (!store) {
            return switch (width) {
                case Byte.BYTES -> part.loadByte(at);
                case Short.BYTES -> part.loadShort(at);
                case Integer.BYTES -> part.loadInt(at);
                default -> part.loadLong(at);
            };
        }
        switch (width) {
            case Byte.BYTES -> part.storeByte(at, (byte) value);
            case Short.BYTES -> part.storeShort(at, (short) value);
            case Integer.BYTES -> part.storeInt(at, (int) value);
            default -> part.storeLong(at, value);
        }
        return value;
    }

    private void releaseParts() {
        for (ContiguousBuffer part : parts) {
            Ownership.discard(part);
        }
    }
}
