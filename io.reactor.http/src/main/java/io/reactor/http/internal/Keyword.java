package io.reactor.http.internal;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A name or token that every message is asked for, ready to be compared eight bytes at a time. It has only letters and
 * dashes, and at most 24. {@link Fields} notes the names among them as they are added, so that finding one takes no search.
 */
public final class Keyword {
    private static final int NO_NAME = -1;
    // Of the bytes that a valid line can hold, this makes letters and dashes only of themselves.
    private static final long LOWER_CASE = 0x2020202020202020L;
    // No two names have the same hash.
    private static final @Nullable Keyword[] NAMES_BY_HASH = new Keyword[256];

    public static final Keyword HOST = new Keyword(Names.HOST, 0);
    public static final Keyword CONNECTION = new Keyword(Names.CONNECTION, 1);
    public static final Keyword CONTENT_LENGTH = new Keyword(Names.CONTENT_LENGTH, 2);
    public static final Keyword TRANSFER_ENCODING = new Keyword(Names.TRANSFER_ENCODING, 3);
    public static final Keyword CONTENT_ENCODING = new Keyword(Names.CONTENT_ENCODING, 4);
    public static final Keyword EXPECT = new Keyword(Names.EXPECT, 5);
    public static final Keyword UPGRADE = new Keyword(Names.UPGRADE, 6);
    public static final Keyword DATE = new Keyword(Names.DATE, 7);
    public static final Keyword KEEP_ALIVE = new Keyword("keep-alive", NO_NAME);

    public final String text;
    /** Where a name's own byte is in a long. */
    final int shift;

    private final int length;
    private final long first;
    private final long middle;
    private final long last;

    private Keyword(String text, int number) {
        this.text = text;
        shift = number * Byte.SIZE;
        length = text.length();
        String lower = text.toLowerCase(Locale.ROOT);
        int rest = Math.max(0, length - Long.BYTES);
        first = Syntax.wordOf(lower);
        middle = Syntax.wordOf(lower.substring(rest / 2));
        last = Syntax.wordOf(lower.substring(rest));
        if (number != NO_NAME) {
            NAMES_BY_HASH[hash(key(length, text.charAt(0)))] = this;
        }
    }

    /** A name's length and first letter tell most names apart. */
    static int key(int nameLength, int first) {
        return (nameLength << Byte.SIZE) | ((first | 0x20) & 0xff);
    }

    static int hash(int key) {
        return (key * 0x9e3779b1) >>> 24;
    }

    /** Returns the one keyword that a name with this hash could be. */
    static @Nullable Keyword candidateFor(int hash) {
        return NAMES_BY_HASH[hash];
    }

    /** Returns whether this part of a valid line is the keyword, in any case. It may read eight bytes of a shorter one. */
    boolean matches(byte[] bytes, int from, int count) {
        if (count != length) {
            return false;
        }
        long start = Syntax.wordAt(bytes, from) | LOWER_CASE;
        int rest = count - Long.BYTES;
        if (rest < 0) {
            return (start ^ first) << (-rest * Byte.SIZE) == 0;
        }
        return start == first
                && (Syntax.wordAt(bytes, from + (rest >> 1)) | LOWER_CASE) == middle
                && (Syntax.wordAt(bytes, from + rest) | LOWER_CASE) == last;
    }
}
