package io.reactor.http.internal.hpack;

import io.reactor.http.internal.Http2Error;
import java.util.Arrays;

/** The Huffman code of RFC 7541. It is canonical, so the lengths of its words say all about it. */
final class Huffman {
    private static final int END_OF_STRING = 256;
    private static final int MAX_BITS = 30;
    private static final int LOOKUP_BITS = 11;
    private static final byte[] LENGTHS = {
        13, 23, 28, 28, 28, 28, 28, 28, 28, 24, 30, 28, 28, 30, 28, 28, // 0x00
        28, 28, 28, 28, 28, 28, 30, 28, 28, 28, 28, 28, 28, 28, 28, 28, // 0x10
        6, 10, 10, 12, 13, 6, 8, 11, 10, 10, 8, 11, 8, 6, 6, 6, // 0x20
        5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 7, 8, 15, 6, 12, 10, // 0x30
        13, 6, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, // 0x40
        7, 7, 7, 7, 7, 7, 7, 7, 8, 7, 8, 13, 19, 13, 14, 6, // 0x50
        15, 5, 6, 5, 6, 5, 6, 6, 6, 5, 7, 7, 6, 6, 6, 5, // 0x60
        6, 7, 6, 5, 5, 6, 7, 7, 7, 7, 7, 15, 11, 14, 13, 28, // 0x70
        20, 22, 20, 20, 22, 22, 22, 23, 22, 23, 23, 23, 23, 23, 24, 23, // 0x80
        24, 24, 22, 23, 24, 23, 23, 23, 23, 21, 22, 23, 22, 23, 23, 24, // 0x90
        22, 21, 20, 22, 22, 23, 23, 21, 23, 22, 22, 24, 21, 22, 23, 23, // 0xa0
        21, 21, 22, 21, 23, 22, 23, 23, 20, 22, 22, 22, 23, 22, 22, 23, // 0xb0
        26, 26, 20, 19, 22, 23, 22, 25, 26, 26, 26, 27, 27, 26, 24, 25, // 0xc0
        19, 21, 26, 27, 27, 26, 27, 24, 21, 21, 26, 26, 28, 27, 27, 27, // 0xd0
        20, 24, 20, 21, 22, 21, 21, 23, 22, 22, 25, 25, 24, 24, 26, 23, // 0xe0
        26, 27, 26, 26, 27, 27, 27, 27, 27, 28, 27, 27, 27, 27, 27, 26, // 0xf0
        30
    };
    private static final int[] WORDS = new int[LENGTHS.length];
    // A symbol and the length of its word, for each way that the input can begin. Zero where the word is longer.
    private static final short[] SHORT_WORDS = new short[1 << LOOKUP_BITS];
    // For the longer words: the symbols in the order of their words, and where each length ends in both.
    private static final int[] SYMBOLS = new int[LENGTHS.length];
    private static final int[] WORDS_END = new int[MAX_BITS + 1];
    private static final int[] SYMBOLS_END = new int[MAX_BITS + 1];

    static {
        int word = 0;
        int count = 0;
        for (int length = 1; length <= MAX_BITS; length++) {
            word <<= 1;
            for (int symbol = 0; symbol < LENGTHS.length; symbol++) {
                if (LENGTHS[symbol] == length) {
                    int spare = LOOKUP_BITS - length;
                    if (spare >= 0) {
                        Arrays.fill(SHORT_WORDS, word << spare, (word + 1) << spare, (short) (length << 8 | symbol));
                    }
                    WORDS[symbol] = word++;
                    SYMBOLS[count++] = symbol;
                }
            }
            WORDS_END[length] = word;
            SYMBOLS_END[length] = count;
        }
    }

    private Huffman() {}

    static int mostDecodedBytes(int encodedBytes) {
        return encodedBytes * 8 / 5;
    }

    static int encodedBytes(byte[] text, int from, int to) {
        long bits = 0;
        for (int i = from; i < to; i++) {
            bits += LENGTHS[text[i] & 0xff];
        }
        return (int) Math.min((bits + 7) >>> 3, Integer.MAX_VALUE);
    }

    /** Returns where the output ends. */
    static int encode(byte[] text, int from, int to, byte[] out, int outStart) {
        int at = outStart;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            int symbol = text[i] & 0xff;
            pending = pending << LENGTHS[symbol] | WORDS[symbol];
            for (bits += LENGTHS[symbol]; bits >= 8; bits -= 8) {
                out[at++] = (byte) (pending >>> (bits - 8));
            }
        }
        if (bits > 0) {
            out[at++] = (byte) (pending << (8 - bits) | 0xff >>> bits);
        }
        return at;
    }

    /** Returns where the output ends. */
    static int decode(byte[] in, int from, int to, byte[] out, int outStart) throws Http2Error {
        int at = outStart;
        int next = from;
        // The unread bits are at the top.
        long window = 0;
        int bits = 0;
        while (true) {
            if (bits < MAX_BITS) {
                for (; bits <= Long.SIZE - 8 && next < to; bits += 8) {
                    window |= (in[next++] & 0xffL) << (Long.SIZE - 8 - bits);
                }
            }
            int found = SHORT_WORDS[(int) (window >>> (Long.SIZE - LOOKUP_BITS))];
            int length = found != 0 ? found >>> 8 : lengthOfLongWord(window);
            if (length > bits) {
                break;
            }
            out[at++] = (byte) (found != 0 ? found : symbolOfLongWord(window, length));
            window <<= length;
            bits -= length;
        }
        if (bits > 7 || Long.bitCount(window) != bits) {
            throw Http2Error.compression("A Huffman string is not padded with up to seven ones");
        }
        return at;
    }

    private static int lengthOfLongWord(long window) {
        int length = LOOKUP_BITS + 1;
        while (window >>> (Long.SIZE - length) >= WORDS_END[length]) {
            length++;
        }
        return length;
    }

    private static int symbolOfLongWord(long window, int length) throws Http2Error {
        int word = (int) (window >>> (Long.SIZE - length));
        int symbol = SYMBOLS[SYMBOLS_END[length] - (WORDS_END[length] - word)];
        if (symbol == END_OF_STRING) {
            throw Http2Error.compression("A Huffman string holds the end-of-string symbol");
        }
        return symbol;
    }
}
