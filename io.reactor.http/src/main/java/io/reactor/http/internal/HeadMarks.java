package io.reactor.http.internal;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds where names and lines end. One pass without branches, which the JIT turns into vector instructions, marks each
 * byte that could end either in a bitmap. A search then takes a few instructions, however long the line.
 */
final class HeadMarks {
    private static final int WINDOW_BYTES = 4096;
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;
    private static final long LOW_HALF = 0xffffffffL;
    // Each 64 bytes have eight slots. At first each takes the marks of a word: control characters in its low half, and
    // all but letters and dashes in its high half. These are then joined into two bitmaps, in the first two slots.
    private static final int BLOCK_SLOTS = 8;
    private static final int CONTROLS = 0;
    private static final int NAME_STOPS = 1;
    private static final FastThreadLocal<HeadMarks> OF_THREAD = new FastThreadLocal<>(HeadMarks::new);

    /** A part of some stream, copied here by {@link #show}. A zero follows it. */
    final byte[] window = new byte[WINDOW_BYTES + Long.BYTES];

    int windowLength;
    private long windowPosition;
    private @Nullable Object windowOwner;
    private long[] slots = new long[0];

    /** The marks and the window last until this thread makes others. */
    static HeadMarks ofThread() {
        return OF_THREAD.get();
    }

    /**
     * Brings the input into the window and marks it, unless enough of it is still there, as it is for most pipelined heads.
     *
     * @param owner stands for the stream
     * @param position how many bytes of the stream came before the input
     * @return where the input begins in the window
     */
    int show(Object owner, long position, Buffer in, int wantedBytes, int maxBytes) {
        long start = position - windowPosition;
        if (owner == windowOwner && start + Math.min(wantedBytes, in.readableBytes()) <= windowLength) {
            return (int) start;
        }
        windowLength = Math.min(in.readableBytes(), Math.min(maxBytes, WINDOW_BYTES));
        in.getBytes(in.readerIndex(), window, 0, windowLength);
        window[windowLength] = 0;
        mark(window, 0, windowLength);
        windowOwner = owner;
        windowPosition = position;
        return 0;
    }

    /**
     * Marks the bytes in a range that a zero and seven more bytes follow.
     *
     * <p>This is one method so that it is too long to be inlined. Inside a large caller its loop is often left without
     * vectors, and is then ten times slower.
     */
    void mark(byte[] bytes, int from, int to) {
        windowOwner = null;
        int end = (to >> 3) + 1;
        if (slots.length < end + BLOCK_SLOTS) {
            slots = new long[end + end / 2 + BLOCK_SLOTS];
        }
        long[] marks = slots;
        for (int slot = blockOf(from); slot < end; slot++) {
            long word = Syntax.wordAt(bytes, slot * Long.BYTES);
            long ascii = word & LOW_BITS;
            long lower = ascii | (0x20 * ONES);
            long text = (atLeast(ascii, ' ') & ~atLeast(ascii, 0x7f)) | word;
            long notLetters = ~atLeast(lower, 'a') | atLeast(lower, 'z' + 1);
            long notDashes = atLeast(ascii ^ ('-' * ONES), 1);
            long controls = ~text & HIGH_BITS;
            long nameStops = ((notLetters & notDashes) | word) & HIGH_BITS;
            // This gathers eight high bits in the top byte. A multiplication would, but not all vector units have one.
            controls |= controls << 7;
            controls |= controls << 14;
            controls |= controls << 28;
            nameStops |= nameStops << 7;
            nameStops |= nameStops << 14;
            nameStops |= nameStops << 28;
            marks[slot] = controls >>> 56 | nameStops >>> 56 << Integer.SIZE;
        }
        // If this is the last block's second slot, it may still hold a bitmap.
        marks[end] = 0;
        for (int block = blockOf(from); block < end; block += BLOCK_SLOTS) {
            long first = marks[block] | marks[block + 1] << 8 | marks[block + 2] << 16 | marks[block + 3] << 24;
            long second = marks[block + 4] | marks[block + 5] << 8 | marks[block + 6] << 16 | marks[block + 7] << 24;
            marks[block + CONTROLS] = (first & LOW_HALF) | second << Integer.SIZE;
            marks[block + NAME_STOPS] = first >>> Integer.SIZE | (second & ~LOW_HALF);
        }
    }

    /** Returns the index of the first byte that no token may hold. */
    int endOfToken(byte[] bytes, int from) {
        int at = next(NAME_STOPS, from);
        while (bytes[at] != ':' && Syntax.isToken(bytes[at])) {
            at = next(NAME_STOPS, at + 1);
        }
        return at;
    }

    /** Returns the index of the first control character other than a tab. */
    int endOfText(byte[] bytes, int from) {
        int at = next(CONTROLS, from);
        while (bytes[at] == '\t') {
            at = next(CONTROLS, at + 1);
        }
        return at;
    }

    private int next(int kind, int from) {
        int at = from;
        long ahead;
        while ((ahead = slots[blockOf(at) + kind] >>> at) == 0) {
            at = (at | (Long.SIZE - 1)) + 1;
        }
        return at + Long.numberOfTrailingZeros(ahead);
    }

    private static int blockOf(int index) {
        return (index >> 6) * BLOCK_SLOTS;
    }

    /** Sets the high bit of each seven-bit byte that is at least the value. */
    private static long atLeast(long sevenBitBytes, int value) {
        return sevenBitBytes + (0x80 - value) * ONES;
    }
}
