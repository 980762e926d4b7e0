package io.reactor.channel.spi;

import java.io.IOException;
import java.net.SocketAddress;

/** One loop's back end. Only {@link #wakeUp} is called from other threads. */
public interface Driver {
    /** Makes an endpoint that can bind, listen or connect at addresses like this one. */
    Endpoint open(SocketAddress address, boolean listener) throws IOException;

    /** Makes a UDP endpoint, for which listening is just binding. */
    Endpoint openDatagram(SocketAddress address) throws IOException;

    /** Waits for results, for no longer than needed to reach the timeout; zero only looks. */
    void await(long timeoutNanos) throws IOException;

    /** Hands the results to their endpoints' listeners. */
    void dispatch();

    /** Returns whether the next dispatch has results without waiting. */
    boolean hasResults();

    /** Ends the current or next wait. Harmless after {@link #close}. */
    void wakeUp();

    void close();
}
