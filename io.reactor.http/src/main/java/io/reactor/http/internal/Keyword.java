package io.reactor.http.internal;

import java.util.Locale;

/**
 * A name or token that every message is asked for, ready to be compared eight bytes at a time. It has only letters and
 * dashes, and at most 24. {@link Fields} notes the names among them as they are added, so that finding one takes no search.
 *
 * @param number tells the names apart, and is below eight
 */
public record Keyword(String text, int number, int length, long first, long middle, long last) {
    public static final Keyword HOST = of(Names.HOST, 0);
    public static final Keyword CONNECTION = of(Names.CONNECTION, 1);
    public static final Keyword CONTENT_LENGTH = of(Names.CONTENT_LENGTH, 2);
    public static final Keyword TRANSFER_ENCODING = of(Names.TRANSFER_ENCODING, 3);
    public static final Keyword CONTENT_ENCODING = of(Names.CONTENT_ENCODING, 4);
    public static final Keyword EXPECT = of(Names.EXPECT, 5);
    public static final Keyword UPGRADE = of(Names.UPGRADE, 6);
    public static final Keyword DATE = of(Names.DATE, 7);
    public static final Keyword KEEP_ALIVE = of("keep-alive", -1);

    static final Keyword[] NAMES = {
        HOST, CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING, CONTENT_ENCODING, EXPECT, UPGRADE, DATE
    };

    // Of the bytes that a valid line can hold, this makes letters and dashes only of themselves.
    private static final long LOWER_CASE = 0x2020202020202020L;

    private static Keyword of(String text, int number) {
        String lower = text.toLowerCase(Locale.ROOT);
        int last = Math.max(0, text.length() - Long.BYTES);
        return new Keyword(
                text,
                number,
                text.length(),
                Syntax.wordOf(lower),
                Syntax.wordOf(lower.substring(last / 2)),
                Syntax.wordOf(lower.substring(last)));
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
