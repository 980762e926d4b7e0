package io.reactor.channel.readiness;

/** Guesses how large a connection's next receive buffer should be. It grows fast, and shrinks slowly. */
final class ReceiveSizer {
    private static final int MIN_BYTES = 256;
    private static final int INITIAL_BYTES = 2048;
    private static final int MAX_BYTES = 64 << 10;
    private static final int SMALL_RECEIVES_TO_SHRINK = 4;

    private int bytes = INITIAL_BYTES;
    private int smallReceives;

    int nextBytes() {
        return bytes;
    }

    void record(int receivedBytes) {
        if (receivedBytes >= bytes) {
            bytes = Math.min(bytes * 4, MAX_BYTES);
            smallReceives = 0;
        } else if (receivedBytes >= bytes / 4) {
            smallReceives = 0;
        } else if (++smallReceives == SMALL_RECEIVES_TO_SHRINK) {
            bytes = Math.max(bytes / 2, MIN_BYTES);
            smallReceives = 0;
        }
    }
}
