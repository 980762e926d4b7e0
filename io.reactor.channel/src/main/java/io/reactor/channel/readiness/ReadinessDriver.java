package io.reactor.channel.readiness;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Datagram;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayDeque;

/** Turns any poller's readiness into operations and results. */
public final class ReadinessDriver implements Driver {
    /** The most buffers that one send gathers. */
    public static final int MAX_GATHER = 64;

    final Poller poller;
    final ContiguousBuffer[] gathered = new ContiguousBuffer[MAX_GATHER];
    final Datagram[] datagrams = new Datagram[MAX_GATHER];

    private final SocketSource sockets;
    private final ArrayDeque<PolledEndpoint<?>> revisits = new ArrayDeque<>();

    public ReadinessDriver(SocketSource sockets, Poller poller) {
        this.sockets = sockets;
        this.poller = poller;
    }

    @Override
    public Endpoint open(SocketAddress address, boolean listener) throws IOException {
        return new StreamEndpoint(sockets.openStream(address, listener));
    }

    @Override
    public Endpoint openDatagram(SocketAddress address) throws IOException {
        return new DatagramEndpoint(this, sockets.openDatagram(address));
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        poller.await(timeoutNanos);
        revisits.forEach(PolledEndpoint::noteWait);
    }

    @Override
    public void dispatch() {
        int due = revisits.size();
        poller.dispatch();
        for (int i = 0; i < due; i++) {
            revisits.removeFirst().revisit();
        }
    }

    @Override
    public boolean hasResults() {
        return !revisits.isEmpty();
    }

    @Override
    public void wakeUp() {
        poller.wakeUp();
    }

    @Override
    public void close() {
        poller.close();
    }

    /** For work that no event will announce: a budget ran out, reading resumed, or the socket closed. */
    void revisitNextTurn(PolledEndpoint<?> endpoint) {
        revisits.addLast(endpoint);
    }
}
