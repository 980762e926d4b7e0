package io.reactor.channel.spi;

import io.reactor.channel.Transport;
import java.io.IOException;

/** The service by which a module offers a transport. Making one must work on any system. */
public interface TransportProvider {
    Transport transport();

    /** Opens the driver for one loop, or says why it cannot work here. */
    Driver open() throws IOException;
}
