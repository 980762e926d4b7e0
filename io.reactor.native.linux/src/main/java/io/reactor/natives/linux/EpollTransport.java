package io.reactor.natives.linux;

import io.reactor.channel.Transport;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.spi.Driver;
import java.io.IOException;

/** Offers epoll to event loop groups. */
public final class EpollTransport extends LinuxTransport {
    public EpollTransport() {}

    @Override
    public Transport transport() {
        return Transport.EPOLL;
    }

    @Override
    Driver open(Linux linux) throws IOException {
        return new ReadinessDriver(linux, EpollPoller.open(linux));
    }
}
