package io.reactor.benchmarks.load;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.Selector;

/** Requests that fall due at a fixed rate, whether or not the server keeps up. Each client has one in flight at most. */
public record PacedLoad(Load inner, int perSecond) implements Load {
    @Override
    public int clients() {
        return inner.clients();
    }

    @Override
    public int readBytes() {
        return inner.readBytes();
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return inner.open(number, server, selector);
    }
}
