package io.reactor.parsers;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntSupplier;

/** Input, and the pieces in which it arrives. */
public final class Feed {
    private static final int MOST_RANDOM_PIECES = 32;

    private final byte[] bytes;
    private final IntSupplier pieceBytes;
    private final boolean tracked;

    private Feed(byte[] bytes, IntSupplier pieceBytes, boolean tracked) {
        this.bytes = bytes;
        this.pieceBytes = pieceBytes;
        this.tracked = tracked;
    }

    public static Feed whole(byte[] bytes) {
        return new Feed(bytes, () -> bytes.length, true);
    }

    static Feed cutAtRandom(byte[] bytes, int seed) {
        var random = new Random(seed);
        int longest = 1 + 4 * bytes.length / (1 + random.nextInt(MOST_RANDOM_PIECES));
        return new Feed(bytes, () -> 1 + random.nextInt(random.nextBoolean() ? 2 : longest), true);
    }

    /** The leak check does not follow these pieces, as its cost would hide the parser's. */
    static Feed forCounting(byte[] bytes, int pieceBytes) {
        return new Feed(bytes, () -> pieceBytes, false);
    }

    public byte[] bytes() {
        return bytes;
    }

    void sendTo(EmbeddedChannel embedded) {
        for (int at = 0; at < bytes.length; ) {
            byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(at + pieceBytes.getAsInt(), bytes.length));
            embedded.writeInbound(tracked ? embedded.allocator().copyOf(piece) : Buffer.wrap(piece));
            at += piece.length;
        }
    }
}
