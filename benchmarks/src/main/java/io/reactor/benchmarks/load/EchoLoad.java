package io.reactor.benchmarks.load;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.util.SplittableRandom;

/**
 * Messages that must come back as they are, on connections that stay open.
 *
 * @param inFlight the messages on each connection that await their reply
 * @param framed whether a 4-byte big-endian length comes before each payload
 */
public record EchoLoad(int clients, int inFlight, int payloadBytes, boolean framed) implements Load {
    @Override
    public int readBytes() {
        return windowBytes() + 1;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new EchoClient(number, this, server, selector, false);
    }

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
