package io.reactor.benchmarks.network;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/**
 * What the load generator sends.
 *
 * @param inFlight the messages on each connection that await their reply
 * @param framed whether a 4-byte big-endian length comes before each payload
 */
record Load(int connections, int inFlight, int payloadBytes, boolean framed) {
    int messageBytes() {
        return payloadBytes + (framed ? Integer.BYTES : 0);
    }

    int windowBytes() {
        return inFlight * messageBytes();
    }

    /** Returns after how many bytes a stream repeats: more than two windows, so no reply can pass for another. */
    int periodBytes() {
        return 2 * windowBytes() + messageBytes();
    }

    /**
     * Returns one period of a connection's own random messages, and then its first window again, so that any window of
     * the endless stream is contiguous.
     */
    ByteBuffer stream(int connection) {
        var random = new SplittableRandom(connection);
        var payload = new byte[payloadBytes];
        var stream = ByteBuffer.allocateDirect(periodBytes() + windowBytes());
        while (stream.position() < periodBytes()) {
            if (framed) {
                stream.putInt(payloadBytes);
            }
            random.nextBytes(payload);
            stream.put(payload);
        }
        return stream.put(stream.slice(0, windowBytes())).flip();
    }
}
