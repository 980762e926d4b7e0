package io.reactor.natives.linux;

import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import io.reactor.natives.posix.NativeAccess;
import java.io.IOException;

/** Checks what every Linux transport needs, before any native call. */
abstract class LinuxTransport implements TransportProvider {
    abstract Driver open(Linux linux) throws IOException;

    @Override
    public final Driver open() throws IOException {
        String system = System.getProperty("os.name");
        if (!"Linux".equals(system)) {
            throw new IOException("this is " + system + ", not Linux");
        }
        var linux = new Linux(Architecture.current());
        NativeAccess.require();
        try {
            return open(linux);
        } catch (RuntimeException | LinkageError e) {
            throw new IOException("the C library cannot be called: " + e, e);
        }
    }
}
