package io.reactor.http.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which characters RFC 9110 allows where. A scan needs eight bytes after the one that stops it. */
public final class Syntax {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;
    private static final boolean[] TOKEN = lettersDigitsAnd("!#$%&'*+-.^_`|~");
    private static final boolean[] HOST = lettersDigitsAnd("-._~%!$&'()*+,;=:[]");

    private Syntax() {}

    public static boolean isToken(int c) {
        return (c & 0xff) == c && TOKEN[c];
    }

    /** Returns whether a field's value may hold the character, or the unsigned byte. */
    public static boolean isText(int c) {
        return c >= ' ' ? c != 0x7f && c <= 0xff : c == '\t';
    }

    public static boolean isSpace(int c) {
        return c == ' ' || c == '\t';
    }

    /** Returns whether the range holds only what a host and port may. */
    public static boolean isHost(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (!HOST[bytes[i] & 0xff]) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether the text holds only what a host and port may. */
    public static boolean isHost(String text) {
        return text.chars().allMatch(c -> c < HOST.length && HOST[c]);
    }

    public static String checkToken(String what, String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException(what + " cannot be empty");
        }
        for (int i = 0; i < text.length(); i++) {
            if (!isToken(text.charAt(i))) {
                throw refusal(what, text, i);
            }
        }
        return text;
    }

    public static String checkTarget(String target) {
        if (target.isEmpty()) {
            throw new IllegalArgumentException("A target cannot be empty");
        }
        for (int i = 0; i < target.length(); i++) {
            char c = target.charAt(i);
            if (c <= ' ' || c > '~') {
                throw refusal("A target", target, i);
            }
        }
        return target;
    }

    /** Names the character but not the text, which may be secret, or forge a line of the log. */
    public static IllegalArgumentException refusal(String what, String text, int index) {
        return new IllegalArgumentException(String.format(
                Locale.ROOT, "%s cannot hold U+%04X, at index %d", what, (int) text.charAt(index), index));
    }

    /** Returns what comes before the first semicolon, in lower case. */
    public static String withoutParameters(@Nullable String element) {
        return element == null ? "" : element.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** Returns the index of the first comma that is not quoted, or the end. */
    static int endOfElement(byte[] bytes, int from, int to) {
        boolean quoted = false;
        for (int at = from; at < to; at++) {
            if (bytes[at] == ',' && !quoted) {
                return at;
            } else if (bytes[at] == '"') {
                quoted = !quoted;
            } else if (bytes[at] == '\\' && quoted) {
                at++;
            }
        }
        return to;
    }

    /** Returns the index of the first byte that no token may hold. */
    static int endOfToken(byte[] bytes, int from) {
        int at = from;
        while (true) {
            long word = wordAt(bytes, at);
            long ascii = word & LOW_BITS;
            long lower = ascii | (0x20 * ONES);
            long letters = atLeast(lower, 'a') & ~atLeast(lower, 'z' + 1);
            long dashes = ~atLeast(ascii ^ ('-' * ONES), 1);
            long others = (~(letters | dashes) | word) & HIGH_BITS;
            if (others == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(others) >>> 3;
            if (!TOKEN[bytes[at] & 0xff]) {
                return at;
            }
            at++;
        }
    }

    /** Returns the index of the first control character other than a tab. */
    static int endOfText(byte[] bytes, int from) {
        int at = from;
        while (true) {
            long word = wordAt(bytes, at);
            // This flags all but printable ASCII. Carries and borrows can only spoil the bytes after the first flag.
            long unusual = ((word - ' ' * ONES) | (word + ONES)) & HIGH_BITS;
            if (unusual == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(unusual) >>> 3;
            if (bytes[at] >= 0 && bytes[at] != '\t') {
                return at;
            }
            at++;
        }
    }

    public static long wordAt(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index);
    }

    /** Sets the high bit of each seven-bit byte that is at least the value. */
    private static long atLeast(long sevenBitBytes, int value) {
        return sevenBitBytes + (0x80 - value) * ONES;
    }

    private static boolean[] lettersDigitsAnd(String others) {
        var allowed = new boolean[256];
        for (int c = 0; c < 128; c++) {
            allowed[c] = Character.isLetterOrDigit(c) || others.indexOf(c) >= 0;
        }
        return allowed;
    }
}
