package io.reactor.http.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which characters RFC 9110 allows where. */
public final class Syntax {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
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

    public static long wordAt(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index);
    }

    /** Returns the first eight characters as {@link #wordAt} would read them, with zeros after a shorter text. */
    public static long wordOf(String text) {
        return wordAt(Arrays.copyOf(text.getBytes(ISO_8859_1), Long.BYTES), 0);
    }

    /** Makes a character of each byte. */
    @SuppressWarnings("deprecation") // This constructor does just that, and is small enough to be inlined.
    static String string(byte[] bytes, int from, int to) {
        return new String(bytes, 0, from, to - from);
    }

    private static boolean[] lettersDigitsAnd(String others) {
        var allowed = new boolean[256];
        for (int c = 0; c < 128; c++) {
            allowed[c] = Character.isLetterOrDigit(c) || others.indexOf(c) >= 0;
        }
        return allowed;
    }
}
