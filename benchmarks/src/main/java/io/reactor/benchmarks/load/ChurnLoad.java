package io.reactor.benchmarks.load;

import io.reactor.benchmarks.shared.Payloads;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Each client connects, has one message echoed, ends its output, waits for the server's close, and starts again.
 *
 * <p>Every connection ends in TIME_WAIT, which would use up the machine's ports in seconds. So a client keeps to one
 * port, and takes a new source address from 127.128.0.0/9 each time. Linux has all of those on loopback.
 */
public record ChurnLoad(int clients, int payloadBytes) implements Load {
    private static final int FIRST_SOURCE = 0x7f80_0000;
    private static final int SOURCES = 1 << 22; // The even ones: the JDK refuses to bind any that ends in 255.
    private static final AtomicInteger CONNECTIONS = new AtomicInteger();

    @Override
    public int readBytes() {
        return payloadBytes + 1;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new Visitor(number, (InetSocketAddress) server, selector, payloadBytes);
    }

    private static final class Visitor extends Client {
        private final InetSocketAddress server;
        private final Selector selector;
        private final ByteBuffer message;
        private final SocketChannel portHolder = SocketChannel.open(StandardProtocolFamily.INET);
        private final int port;
        private @Nullable SocketChannel socket;
        private int receivedBytes;
        private long startNanos;

        Visitor(int number, InetSocketAddress server, Selector selector, int payloadBytes) throws IOException {
            super(number);
            this.server = server;
            this.selector = selector;
            message = Payloads.random(number, payloadBytes);
            port = portHolder
                    .bind(new InetSocketAddress(server.getAddress(), 0))
                    .socket()
                    .getLocalPort();
        }

        @Override
        long missingReplies() {
            return socket == null ? 0 : 1;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (socket != null) {
                return;
            }
            int serial = CONNECTIONS.getAndIncrement();
            byte[] source = ByteBuffer.allocate(Integer.BYTES)
                    .putInt(FIRST_SOURCE + 2 * Math.floorMod(serial, SOURCES))
                    .array();
            startNanos = nowNanos;
            receivedBytes = 0;
            SocketChannel fresh = SocketChannel.open(StandardProtocolFamily.INET);
            socket = fresh;
            fresh.setOption(StandardSocketOptions.SO_REUSEADDR, true) // An earlier run may have left this address.
                    .bind(new InetSocketAddress(InetAddress.getByAddress(source), port));
            connect(fresh, server, selector);
            sendWhole(fresh, message.putInt(0, serial));
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            SocketChannel open = socket;
            if (open == null) {
                return;
            }
            int count = open.read(scratch.clear());
            if (count >= 0) {
                checkPart(scratch, message, receivedBytes);
                receivedBytes += count;
                if (receivedBytes == message.capacity()) {
                    open.shutdownOutput();
                }
            } else if (receivedBytes == message.capacity()) {
                latencyNanos.recordValue(System.nanoTime() - startNanos);
                socket = null;
                open.close();
            } else {
                throw new EOFException("The server closed connection " + number);
            }
        }

        @Override
        public void close() throws IOException {
            portHolder.close();
            if (socket != null) {
                socket.close();
            }
        }
    }
}
