package io.reactor.channel.internal;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** What a connection and its streams hold of one kind of memory, as of one review. */
final class MemoryHolder {
    static final long STALLED_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Makes memory that has stalled count for about twenty times as much as memory that moves. */
    private static final long LEAST_AGE_NANOS = STALLED_AFTER_NANOS / 20;

    final DefaultChannel connection;
    long bytes;
    long stalledBytes;
    double blame;
    int streams;

    private DefaultChannel worstPart;
    private long worstPartBytes;
    private double worstPartBlame;

    MemoryHolder(DefaultChannel connection) {
        this.connection = connection;
        worstPart = connection;
    }

    void add(DefaultChannel part, long heldBytes, long stillNanos) {
        double partBlame = (double) heldBytes * Math.clamp(stillNanos, LEAST_AGE_NANOS, STALLED_AFTER_NANOS);
        bytes += heldBytes;
        stalledBytes += stillNanos >= STALLED_AFTER_NANOS ? heldBytes : 0;
        blame += partBlame;
        if (partBlame > worstPartBlame) {
            worstPart = part;
            worstPartBytes = heldBytes;
            worstPartBlame = partBlame;
        }
    }

    boolean isStalled() {
        return stalledBytes > bytes / 2;
    }

    /** Aborts one stream if it is mostly to blame and has siblings, or else the connection. Returns about how much will be freed. */
    long abort(String shortage) {
        boolean onlyPart = streams > 1 && worstPart != connection && worstPartBlame > blame / 2;
        long freed = onlyPart ? worstPartBytes : bytes;
        String fault = isStalled() ? "Stalled while holding " : "Among the largest holders, with ";
        (onlyPart ? worstPart : connection).lifecycle.abort(new IOException(fault + freed + " bytes of " + shortage));
        return freed;
    }

    /** Tells real progress from a trickle: to count, a sixteenth of what is held must move, or 64 KiB. */
    static final class Pace {
        private static final int ENOUGH_BYTES = 64 << 10;

        private long markBytes = Long.MIN_VALUE / 2;
        private long markNanos;

        /** Returns when the last real progress was made, as far as the calls so far can tell. */
        long progressNanos(long heldBytes, long movedBytes, long lastMoveNanos) {
            if (movedBytes - markBytes >= Math.clamp(heldBytes / 16, 1, ENOUGH_BYTES)) {
                markBytes = movedBytes;
                markNanos = lastMoveNanos;
            }
            return markNanos;
        }
    }
}
