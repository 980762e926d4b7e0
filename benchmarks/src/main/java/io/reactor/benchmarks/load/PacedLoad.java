package io.reactor.benchmarks.load;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.Selector;
import java.time.Duration;

/** Requests that fall due at a fixed rate, whether or not the server keeps up. Each client has one in flight at most. */
public record PacedLoad(Load inner, int perSecond) implements Load {
    /** Short enough that most slices escape the machine's other threads, which take a core for milliseconds at a time. */
    static final Duration SLICE = Duration.ofMillis(20);

    @Override
    public int clients() {
        return inner.clients();
    }

    @Override
    public int readBytes() {
        return inner.readBytes();
    }

    /** At this low rate, code takes some seconds to reach the last compiler. */
    @Override
    public long leastWarmupMessages() {
        return 5L * perSecond;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return inner.open(number, server, selector);
    }
}
