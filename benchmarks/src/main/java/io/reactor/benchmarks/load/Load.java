package io.reactor.benchmarks.load;

import io.reactor.benchmarks.netty.NettyTransport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.Selector;
import java.util.List;

/** What the load generator sends, and what it expects back. */
public interface Load {
    int clients();

    /** Returns the most to read at once. It is more than a whole reply where a surplus would otherwise be cut off. */
    int readBytes();

    /** Returns a client whose keys in the selector have it attached. */
    Client open(int number, SocketAddress server, Selector selector) throws IOException;

    /** Returns how many messages a server must have had before it can count as warm. */
    default long leastWarmupMessages() {
        return 0;
    }

    /** Returns the JVM flags that set Netty's server up for it. */
    default List<String> nettyFlags() {
        return NettyTransport.flagsFor(clients());
    }

    /** Returns what either side's server needs on its command line. */
    default List<String> serverOptions() throws IOException {
        return List.of();
    }
}
