package io.reactor.http.internal;

import io.reactor.base.internal.FastThreadLocal;

/**
 * Finds where names and lines end. One pass without branches, which the JIT turns into vector instructions, marks each
 * byte that could end either in a bitmap. A search then takes a few instructions, however long the line.
 */
final class HeadMarks {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;
    private static final long LOW_HALF = 0xffffffffL;
    // Each 64 bytes have eight slots, which first take the marks of a word each. The first two then take the bitmaps.
    private static final int BLOCK_SLOTS = 8;
    private static final int CONTROLS = 0;
    private static final int NAME_STOPS = 1;
    private static final FastThreadLocal<HeadMarks> OF_THREAD = new FastThreadLocal<>(HeadMarks::new);

    private long[] slots = new long[0];

    /** Marks the bytes in a range that a zero and seven more bytes follow. The marks last until this thread's next call. */
    static long[] of(byte[] bytes, int from, int to) {
        HeadMarks marks = OF_THREAD.get();
        int end = (to >> 3) + 1;
        if (marks.slots.length < end + BLOCK_SLOTS) {
            marks.slots = new long[end + end / 2 + BLOCK_SLOTS];
        }
        long[] slots = marks.slots;
        markWords(bytes, blockOf(from), end, slots);
        // If this is the last block's second slot, it may still hold a bitmap.
        slots[end] = 0;
        joinBlocks(blockOf(from), end, slots);
        return slots;
    }

    /** Returns the index of the first byte that no token may hold. */
    static int endOfToken(long[] marks, byte[] bytes, int from) {
        int at = next(marks, NAME_STOPS, from);
        while (bytes[at] != ':' && Syntax.isToken(bytes[at])) {
            at = next(marks, NAME_STOPS, at + 1);
        }
        return at;
    }

    /** Returns the index of the first control character other than a tab. */
    static int endOfText(long[] marks, byte[] bytes, int from) {
        int at = next(marks, CONTROLS, from);
        while (bytes[at] == '\t') {
            at = next(marks, CONTROLS, at + 1);
        }
        return at;
    }

    private static int next(long[] marks, int kind, int from) {
        int at = from;
        long ahead;
        while ((ahead = marks[blockOf(at) + kind] >>> at) == 0) {
            at = (at | (Long.SIZE - 1)) + 1;
        }
        return at + Long.numberOfTrailingZeros(ahead);
    }

    /** A slot's low half marks control characters, and its high half all but letters and dashes. */
    private static void markWords(byte[] bytes, int from, int to, long[] slots) {
        for (int slot = from; slot < to; slot++) {
            long word = Syntax.wordAt(bytes, slot * Long.BYTES);
            long ascii = word & LOW_BITS;
            long lower = ascii | (0x20 * ONES);
            long text = (atLeast(ascii, ' ') & ~atLeast(ascii, 0x7f)) | word;
            long notLetters = ~atLeast(lower, 'a') | atLeast(lower, 'z' + 1);
            long notDashes = atLeast(ascii ^ ('-' * ONES), 1);
            slots[slot] = highBitsOf(~text) | highBitsOf((notLetters & notDashes) | word) << Integer.SIZE;
        }
    }

    private static void joinBlocks(int from, int to, long[] slots) {
        for (int block = from; block < to; block += BLOCK_SLOTS) {
            long first = joinFour(slots, block);
            long second = joinFour(slots, block + 4);
            slots[block + CONTROLS] = (first & LOW_HALF) | second << Integer.SIZE;
            slots[block + NAME_STOPS] = first >>> Integer.SIZE | (second & ~LOW_HALF);
        }
    }

    private static long joinFour(long[] slots, int at) {
        return slots[at] | slots[at + 1] << 8 | slots[at + 2] << 16 | slots[at + 3] << 24;
    }

    private static int blockOf(int index) {
        return (index >> 6) * BLOCK_SLOTS;
    }

    /** Sets the high bit of each seven-bit byte that is at least the value. */
    private static long atLeast(long sevenBitBytes, int value) {
        return sevenBitBytes + (0x80 - value) * ONES;
    }

    /** Gathers the high bits of eight bytes in one. A multiplication would do, but not all vector units have one. */
    private static long highBitsOf(long word) {
        long bits = word & HIGH_BITS;
        bits |= bits << 7;
        bits |= bits << 14;
        return (bits | bits << 28) >>> 56;
    }
}
