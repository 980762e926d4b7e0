package io.reactor.channel.nio;

import io.reactor.channel.Transport;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import java.io.IOException;
import java.nio.channels.Selector;

/** The transport that works everywhere. */
public final class NioTransport implements TransportProvider {
    public NioTransport() {}

    @Override
    public Transport transport() {
        return Transport.NIO;
    }

    @Override
    public Driver open() throws IOException {
        return new ReadinessDriver(new NioPoller(Selector.open()));
    }
}
