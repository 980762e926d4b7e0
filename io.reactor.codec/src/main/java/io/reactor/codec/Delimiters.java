package io.reactor.codec;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.Runs;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds any of a few byte sequences. */
final class Delimiters {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final byte[] written;

    private final byte[][] all;
    // Each delimiter's first byte, eight times over.
    private final long[] firstBytes;
    private final int longestBytes;
    // Whether another delimiter begins with the written one.
    private final boolean writtenMayGrow;

    Delimiters(byte[]... delimiters) {
        if (delimiters.length == 0) {
            throw new IllegalArgumentException("At least one delimiter is needed");
        }
        all = new byte[delimiters.length][];
        firstBytes = new long[all.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = delimiters[i].clone();
            if (all[i].length == 0) {
                throw new IllegalArgumentException("A delimiter cannot be empty");
            }
            firstBytes[i] = Runs.patternOf(all[i][0]);
        }
        written = all[0];
        int longest = 0;
        boolean mayGrow = false;
        for (byte[] delimiter : all) {
            longest = Math.max(longest, delimiter.length);
            mayGrow |= extendsWritten(delimiter);
        }
        longestBytes = longest;
        writtenMayGrow = mayGrow;
    }

    /** Appends the written delimiter. A bulk copy would cost several times as much for a single byte. */
    Buffer appendTo(Buffer out) {
        return written.length == 1 ? out.writeByte(written[0]) : out.writeBytes(written);
    }

    /** Returns the first index with a byte that starts a delimiter, or the end. One pass looks for all of them. */
    int nextCandidate(Buffer in, int from, int end) {
        if (end - from < Long.BYTES) {
            return nextCandidateInFewBytes(in, from, end);
        }
        // Lines have two patterns. In registers, they spare each word the inner loop.
        long first = firstBytes[0];
        long last = firstBytes[firstBytes.length - 1];
        int lastWord = end - Long.BYTES;
        for (int at = from; at < lastWord; at += Long.BYTES) {
            long matches = matchesIn(in.getLongLE(at), first, last);
            if (matches != 0) {
                return at + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
            }
        }
        // This word may overlap the one before it. With no match, it has 64 trailing zeros.
        return lastWord + Long.numberOfTrailingZeros(matchesIn(in.getLongLE(lastWord), first, last)) / Byte.SIZE;
    }

    private long matchesIn(long word, long first, long last) {
        long matches = Runs.matches(word, first) | Runs.matches(word, last);
        for (int i = 1; i < firstBytes.length - 1; i++) {
            matches |= Runs.matches(word, firstBytes[i]);
        }
        return matches;
    }

    private int nextCandidateInFewBytes(Buffer in, int from, int end) {
        for (int at = from; at < end; at++) {
            byte value = in.getByte(at);
            for (long pattern : firstBytes) {
                if (value == (byte) pattern) {
                    return at;
                }
            }
        }
        return end;
    }

    /** Returns the length of the longest delimiter that stands whole at the index, or zero. */
    int longestAt(Buffer in, int index) {
        byte first = in.getByte(index);
        int longest = 0;
        for (byte[] delimiter : all) {
            if (delimiter[0] == first
                    && delimiter.length > longest
                    && (delimiter.length == 1 || matchedBytes(in, index, delimiter) == delimiter.length)) {
                longest = delimiter.length;
            }
        }
        return longest;
    }

    /** Returns whether all the input from the index is the start of a longer delimiter. */
    boolean mayGrowAt(Buffer in, int index) {
        int available = in.writerIndex() - index;
        if (available >= longestBytes) {
            return false;
        }
        for (byte[] delimiter : all) {
            if (delimiter.length > available && matchedBytes(in, index, delimiter) == available) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether, between two written delimiters, the body could start a delimiter or make the first one longer.
     */
    boolean wouldSplit(Buffer body) {
        for (int i = 1; writtenMayGrow && i < all.length; i++) {
            if (extendsWritten(all[i]) && couldContinue(body, body.readerIndex(), all[i], written.length)) {
                return true;
            }
        }
        int end = body.writerIndex();
        for (int at = body.readerIndex(); (at = nextCandidate(body, at, end)) < end; at++) {
            for (byte[] delimiter : all) {
                if (couldContinue(body, at, delimiter, 0)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A quick way to see that {@link #wouldSplit} is false. */
    boolean surelyLeaveWhole(byte[] body) {
        return !writtenMayGrow && areSurelyAbsentFrom(body);
    }

    /** Returns true if no byte starts a delimiter, but always false for less than a word. */
    boolean areSurelyAbsentFrom(byte[] body) {
        int lastWord = body.length - Long.BYTES;
        if (lastWord < 0) {
            return false;
        }
        long first = firstBytes[0];
        long last = firstBytes[firstBytes.length - 1];
        long matches = matchesIn((long) WORDS.get(body, lastWord), first, last);
        for (int at = 0; at < lastWord && matches == 0; at += Long.BYTES) {
            matches = matchesIn((long) WORDS.get(body, at), first, last);
        }
        return matches == 0;
    }

    private boolean extendsWritten(byte[] delimiter) {
        return Arrays.mismatch(delimiter, written) == written.length;
    }

    /** Returns whether the rest of the body, and then the written delimiter, agree with the rest of this delimiter. */
    private boolean couldContinue(Buffer body, int index, byte[] delimiter, int from) {
        int inside = body.writerIndex() - index;
        for (int i = 0; i < delimiter.length - from && i - inside < written.length; i++) {
            if (delimiter[from + i] != (i < inside ? body.getByte(index + i) : written[i - inside])) {
                return false;
            }
        }
        return true;
    }

    private static int matchedBytes(Buffer in, int index, byte[] delimiter) {
        int limit = Math.min(delimiter.length, in.writerIndex() - index);
        int matched = 0;
        while (matched < limit && in.getByte(index + matched) == delimiter[matched]) {
            matched++;
        }
        return matched;
    }
}
