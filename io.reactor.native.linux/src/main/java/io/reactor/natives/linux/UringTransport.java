package io.reactor.natives.linux;

import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import java.io.IOException;

/** Offers io_uring to event loop groups. */
public final class UringTransport extends LinuxTransport {
    public UringTransport() {}

    @Override
    public Transport transport() {
        return Transport.IO_URING;
    }

    @Override
    Driver open(Linux linux) throws IOException {
        return new UringDriver(UringPoller.open(linux));
    }
}
