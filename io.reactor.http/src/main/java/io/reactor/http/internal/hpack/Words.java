package io.reactor.http.internal.hpack;

import static io.reactor.http.internal.Syntax.wordAt;

import java.util.Arrays;

/** Compares eight bytes at a time, since fields are over before the JDK's comparison of ranges has paid for itself. */
final class Words {
    private Words() {}

    /** Returns whether all of the part stands in the text from this index, where the text has room for it. */
    static boolean standsAt(byte[] part, byte[] text, int from) {
        int last = part.length - Long.BYTES;
        if (last < 0) {
            return Arrays.equals(part, 0, part.length, text, from, from + part.length);
        }
        long difference = wordAt(part, last) ^ wordAt(text, from + last);
        for (int at = 0; at < last && difference == 0; at += Long.BYTES) {
            difference = wordAt(part, at) ^ wordAt(text, from + at);
        }
        return difference == 0;
    }
}
