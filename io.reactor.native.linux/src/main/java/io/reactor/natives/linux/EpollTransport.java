package io.reactor.natives.linux;

import io.reactor.channel.Transport;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import io.reactor.natives.posix.NativeAccess;
import java.io.IOException;

/** Offers epoll to event loop groups. */
public final class EpollTransport implements TransportProvider {
    public EpollTransport() {}

    @Override
    public Transport transport() {
        return Transport.EPOLL;
    }

    @Override
    public Driver open() throws IOException {
        String system = System.getProperty("os.name");
        if (!"Linux".equals(system)) {
            throw new IOException("this is " + system + ", not Linux");
        }
        var linux = new Linux(Architecture.current());
        NativeAccess.require();
        try {
            return new ReadinessDriver(EpollPoller.open(linux));
        } catch (RuntimeException | LinkageError e) {
            throw new IOException("the C library cannot be called: " + e, e);
        }
    }
}
