package io.reactor.natives.test.darwin;

import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import io.reactor.natives.macos.KqueueTransport;
import java.io.IOException;

/** The real kqueue transport with the simulation as its C library. On a Mac it declines, and the real one serves. */
public final class SimulatedKqueue implements TransportProvider {
    public SimulatedKqueue() {}

    @Override
    public Transport transport() {
        return Transport.KQUEUE;
    }

    @Override
    public Driver open() throws IOException {
        return KqueueTransport.open(Simulation.library());
    }
}
