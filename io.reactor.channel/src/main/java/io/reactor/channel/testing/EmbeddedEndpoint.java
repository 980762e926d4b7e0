package io.reactor.channel.testing;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A back end that carries whole messages against a credit, with a test as its peer. It is its loop's driver too. */
final class EmbeddedEndpoint implements Endpoint {
    private static final SocketAddress ADDRESS = InetSocketAddress.createUnresolved("embedded", 0);

    final ArrayDeque<Object> sent = new ArrayDeque<>();
    final Driver driver = new EmbeddedDriver();

    boolean outputEnded;

    @SuppressWarnings("NullAway.Init") // Set by attach, when the channel starts.
    EndpointResults results;

    private @Nullable SendQueue sending;
    private long credit = Long.MAX_VALUE;
    private boolean closed;
    private boolean closeDue;
    private boolean attached;

    boolean isClosed() {
        return closed;
    }

    void setCredit(long messages) {
        credit = messages;
        if (sending != null) {
            send(sending);
        }
    }

    @Override
    public void attach(Driver driver, EndpointResults results, BufferAllocator allocator) {
        this.results = results;
        attached = true;
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) {
        // Accepted, so that handlers that tune their socket can be tested.
    }

    @Override
    public SocketAddress localAddress() {
        return ADDRESS;
    }

    @Override
    public SocketAddress remoteAddress() {
        return ADDRESS;
    }

    @Override
    public void receive(boolean wanted) {
        // The test sends when it likes, and the channel holds what arrives during a pause.
    }

    @Override
    public void send(SendQueue queue) {
        int before = sent.size();
        for (Object message; credit > 0 && (message = queue.poll()) != null; credit--) {
            sent.addLast(message);
        }
        sending = queue.isEmpty() ? null : queue;
        if (sent.size() > before) {
            results.sent();
        }
    }

    @Override
    public long probe() {
        return 0;
    }

    @Override
    public void shutdownOutput() {
        outputEnded = true;
    }

    @Override
    public void close(boolean reset) {
        sending = null;
        closed = true;
        closeDue = attached;
    }

    private static IOException noSockets() {
        return new SocketException("An embedded loop has no sockets");
    }

    private final class EmbeddedDriver implements Driver {
        @Override
        public Endpoint open(SocketAddress address, boolean listener) throws IOException {
            throw noSockets();
        }

        @Override
        public Endpoint openDatagram(SocketAddress address) throws IOException {
            throw noSockets();
        }

        @Override
        public void await(long timeoutNanos) {}

        @Override
        public void dispatch() {
            if (closeDue) {
                closeDue = false;
                results.closed();
            }
        }

        @Override
        public boolean hasResults() {
            return closeDue;
        }

        @Override
        public void wakeUp() {}

        @Override
        public void close() {}
    }
}
