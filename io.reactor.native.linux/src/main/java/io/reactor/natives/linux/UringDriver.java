package io.reactor.natives.linux;

import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.SocketAddress;

/** One loop's io_uring back end. What gains nothing from a request of its own goes by readiness, on the same ring. */
final class UringDriver implements Driver {
    final UringPoller poller;
    final ReadinessDriver readiness;

    UringDriver(UringPoller poller) {
        this.poller = poller;
        this.readiness = new ReadinessDriver(poller.linux, poller);
    }

    @Override
    public Endpoint open(SocketAddress address, boolean listener) throws IOException {
        return new UringEndpoint(poller.linux.openStream(address, listener), listener);
    }

    @Override
    public Endpoint openDatagram(SocketAddress address) throws IOException {
        return readiness.openDatagram(address);
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        poller.prepare();
        // Preparing may have resumed a socket that is known to be readable.
        readiness.await(readiness.hasResults() ? 0 : timeoutNanos);
    }

    @Override
    public void dispatch() {
        readiness.dispatch();
    }

    /** Sends and cancellations are answered as soon as they are submitted. */
    @Override
    public boolean hasResults() {
        return readiness.hasResults() || poller.ring().hasUnsubmitted();
    }

    @Override
    public void wakeUp() {
        readiness.wakeUp();
    }

    @Override
    public void close() {
        readiness.close();
    }
}
