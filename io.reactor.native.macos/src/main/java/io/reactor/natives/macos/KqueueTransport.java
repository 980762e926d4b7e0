package io.reactor.natives.macos;

import io.reactor.channel.Transport;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import io.reactor.natives.posix.CLibrary;
import io.reactor.natives.posix.NativeAccess;
import java.io.IOException;

/** Offers kqueue to event loop groups. */
public final class KqueueTransport implements TransportProvider {
    public KqueueTransport() {}

    /** Opens a driver that makes all its calls to this library, which must behave as Darwin's. */
    public static Driver open(CLibrary library) throws IOException {
        NativeAccess.require();
        try {
            var darwin = new Darwin(library);
            return new ReadinessDriver(darwin, KqueuePoller.open(darwin));
        } catch (RuntimeException | LinkageError e) {
            throw new IOException("the C library cannot be called: " + e, e);
        }
    }

    @Override
    public Driver open() throws IOException {
        String system = System.getProperty("os.name");
        if (!"Mac OS X".equals(system)) {
            throw new IOException("this is " + system + ", not macOS");
        }
        return open(CLibrary.system());
    }

    @Override
    public Transport transport() {
        return Transport.KQUEUE;
    }
}
