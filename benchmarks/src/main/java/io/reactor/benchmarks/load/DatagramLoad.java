package io.reactor.benchmarks.load;

import io.reactor.benchmarks.shared.Payloads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.HdrHistogram.Histogram;

/**
 * Each client sends a numbered datagram and waits for its copies, each of which counts as a message. What is in flight
 * fits the default socket buffers, so a lost datagram fails the row.
 */
public record DatagramLoad(int clients, int payloadBytes, int copies) implements Load {
    @Override
    public int readBytes() {
        return payloadBytes + 1;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new Peer(number, this, server, selector);
    }

    private static final class Peer extends Client {
        private final DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET);
        private final ByteBuffer request;
        private final int copies;
        private int missing;
        private long requests;
        private long startNanos;

        Peer(int number, DatagramLoad load, SocketAddress server, Selector selector) throws IOException {
            super(number);
            request = Payloads.random(number, load.payloadBytes());
            copies = load.copies();
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .connect(server)
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, this);
        }

        @Override
        long missingReplies() {
            return missing;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missing == 0) {
                missing = copies;
                startNanos = nowNanos;
                socket.write(request.clear().putLong(0, requests++));
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            while (socket.receive(scratch.clear()) != null) {
                if (missing == 0 || !scratch.flip().equals(request.clear())) {
                    throw new IOException("Wrong reply to datagram " + (requests - 1) + " of peer " + number);
                }
                latencyNanos.recordValue(System.nanoTime() - startNanos);
                if (--missing == 0) {
                    return;
                }
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
