package io.reactor.channel.nio;

import io.reactor.channel.Transport;
import io.reactor.channel.readiness.NonBlockingDatagrams;
import io.reactor.channel.readiness.NonBlockingSocket;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.readiness.SocketSource;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.Selector;

/** The transport that works everywhere. */
public final class NioTransport implements TransportProvider, SocketSource {
    public NioTransport() {}

    @Override
    public Transport transport() {
        return Transport.NIO;
    }

    @Override
    public Driver open() throws IOException {
        return new ReadinessDriver(this, new NioPoller(Selector.open()));
    }

    @Override
    public NonBlockingSocket openStream(SocketAddress address, boolean listener) throws IOException {
        return NioSocket.open(address, listener);
    }

    @Override
    public NonBlockingDatagrams openDatagram(SocketAddress address) throws IOException {
        return NioDatagrams.open(address);
    }
}
