package io.reactor.buffer.internal;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Copying, comparing and searching, one run of memory at a time. Callers have checked the ranges. */
public final class Runs {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Runs() {}

    static void copyOut(IndexedBuffer source, int index, MemorySegment target, long offset, int length) {
        for (int done = 0, run; done < length; done += run) {
            int at = index + done;
            run = Math.min(length - done, source.runAt(at));
            MemorySegment.copy(source.segmentAt(at), source.offsetAt(at), target, offset + done, run);
        }
    }

    static void copyIn(MemorySegment source, long offset, IndexedBuffer target, int index, int length) {
        for (int done = 0, run; done < length; done += run) {
            int at = index + done;
            run = Math.min(length - done, target.runAt(at));
            MemorySegment.copy(source, offset + done, target.segmentAt(at), target.offsetAt(at), run);
        }
    }

    static boolean equal(IndexedBuffer a, int aIndex, IndexedBuffer b, int bIndex, int length) {
        for (int done = 0, run; done < length; done += run) {
            int i = aIndex + done;
            int j = bIndex + done;
            run = Math.min(length - done, Math.min(a.runAt(i), b.runAt(j)));
            long aStart = a.offsetAt(i);
            long bStart = b.offsetAt(j);
            if (MemorySegment.mismatch(a.segmentAt(i), aStart, aStart + run, b.segmentAt(j), bStart, bStart + run)
                    >= 0) {
                return false;
            }
        }
        return true;
    }

    static int indexOf(IndexedBuffer buffer, byte value, int from, int to) {
        for (int at = from, run; at < to; at += run) {
            run = Math.min(to - at, buffer.runAt(at));
            int found = find(buffer.segmentAt(at), buffer.offsetAt(at), run, value);
            if (found >= 0) {
                return at + found;
            }
        }
        return -1;
    }

    static int indexOf(IndexedBuffer buffer, byte[] sequence, int from, int to) {
        if (sequence.length == 0) {
            return from;
        }
        int startsEnd = to - sequence.length + 1;
        for (int at = from; (at = indexOf(buffer, sequence[0], at, startsEnd)) >= 0; at++) {
            int matched = 1;
            while (matched < sequence.length && buffer.loadByte(at + matched) == sequence[matched]) {
                matched++;
            }
            if (matched == sequence.length) {
                return at;
            }
        }
        return -1;
    }

    /** Returns the byte eight times over, for {@link #matches}. */
    public static long patternOf(byte value) {
        return Byte.toUnsignedLong(value) * LOW_BITS;
    }

    /** Returns zero if no byte of the word equals the pattern's. Otherwise its lowest bit lies in the first that does. */
    public static long matches(long word, long pattern) {
        // A matching byte becomes zero, and subtracting one from the lowest zero byte sets its high bit.
        long difference = word ^ pattern;
        return (difference - LOW_BITS) & ~difference & HIGH_BITS;
    }

    private static int find(MemorySegment segment, long start, int length, byte value) {
        long pattern = patternOf(value);
        int i = 0;
        for (; i <= length - Long.BYTES; i += Long.BYTES) {
            long matches = matches(segment.get(WORD, start + i), pattern);
            if (matches != 0) {
                return i + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
            }
        }
        for (; i < length; i++) {
            if (segment.get(ValueLayout.JAVA_BYTE, start + i) == value) {
                return i;
            }
        }
        return -1;
    }
}
