package io.reactor.http.internal.http2;

import io.reactor.base.internal.SerialExecutor;
import io.reactor.http.internal.Http2Error;
import java.util.concurrent.TimeUnit;

/** Limits what a peer can make a connection do that serves no exchange. */
final class FloodGuard {
    private static final int IDLE_FRAMES_PER_SECOND = 100;
    private static final int BURST_SECONDS = 10;
    private static final int IDLE_FRAMES_PER_USEFUL_FRAME = 2;
    private static final int MIN_BYTES_PER_WINDOW_UPDATE = 256;

    private final SerialExecutor loop;
    private final Allowance idleFrames;
    private final Allowance resets;
    private long windowUpdatesDue;

    FloodGuard(SerialExecutor loop, int maxResetsPerSecond) {
        this.loop = loop;
        idleFrames = new Allowance(IDLE_FRAMES_PER_SECOND);
        resets = new Allowance(maxResetsPerSecond);
    }

    /** Counts a frame that brings no part of a message. */
    void idleFrame(String kind) throws Http2Error {
        if (!idleFrames.spend()) {
            throw Http2Error.excess("Too many frames that carry nothing, the last being " + kind);
        }
    }

    /** Peers that measure their bandwidth send a PING with each burst of data, so work earns idle frames. */
    void usefulFrame() {
        idleFrames.earn(IDLE_FRAMES_PER_USEFUL_FRAME);
    }

    /** Counts a stream that ended early because of the peer, whichever side sent the reset. */
    void reset() throws Http2Error {
        if (!resets.spend()) {
            throw Http2Error.excess("More than " + resets.perSecond + " streams a second are reset");
        }
    }

    void dataSent(int bytes) {
        // One for the stream and one for the connection.
        windowUpdatesDue += 2L * (1 + bytes / MIN_BYTES_PER_WINDOW_UPDATE);
        usefulFrame();
    }

    void windowUpdate() throws Http2Error {
        if (windowUpdatesDue > 0) {
            windowUpdatesDue--;
        } else {
            idleFrame("WINDOW_UPDATE");
        }
    }

    private final class Allowance {
        final long perSecond;
        private long left;
        private long filledNanos = loop.nowNanos();

        Allowance(int perSecond) {
            this.perSecond = perSecond;
            left = this.perSecond * BURST_SECONDS;
        }

        void earn(int count) {
            left = Math.min(left + count, perSecond * BURST_SECONDS);
        }

        boolean spend() {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(loop.turnStartNanos() - filledNanos);
            if (seconds > 0) {
                filledNanos += TimeUnit.SECONDS.toNanos(seconds);
                left = Math.min(left + perSecond * Math.min(seconds, BURST_SECONDS), perSecond * BURST_SECONDS);
            }
            return left-- > 0;
        }
    }
}
