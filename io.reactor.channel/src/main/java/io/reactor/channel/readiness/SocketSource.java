package io.reactor.channel.readiness;

import java.io.IOException;
import java.net.SocketAddress;

/** Opens sockets of the kind that a {@link Poller} takes, for addresses like the one given. */
public interface SocketSource {
    NonBlockingSocket openStream(SocketAddress address, boolean listener) throws IOException;

    NonBlockingDatagrams openDatagram(SocketAddress address) throws IOException;
}
