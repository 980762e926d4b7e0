package io.reactor.channel.spi;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.ChannelOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * The operations that a channel asks of its back end, on its loop. Their results come back through
 * {@link EndpointResults}: those of {@link #send} and {@link #connect} perhaps during the call, the others never.
 */
public interface Endpoint {
    /** Joins a loop. Until then the endpoint may move between threads. */
    void attach(Driver driver, EndpointResults results, BufferAllocator allocator);

    /** Called only with options that belong to the socket. */
    <T> void setOption(ChannelOption<T> option, T value) throws IOException;

    /** This and the next two are never asked of an endpoint that is made already connected. */
    default void bind(SocketAddress local) throws IOException {
        throw connectedAlready();
    }

    default void listen(SocketAddress local, int backlog) throws IOException {
        throw connectedAlready();
    }

    default void connect(SocketAddress remote) throws IOException {
        throw connectedAlready();
    }

    SocketAddress localAddress() throws IOException;

    @Nullable
    SocketAddress remoteAddress();

    /** Joins or leaves a multicast group. */
    default void setMembership(InetAddress group, NetworkInterface through, boolean member) throws IOException {
        throw new SocketException("only UDP has multicast");
    }

    /** Starts or stops receiving, or accepting. Results that are already on their way may still arrive. */
    void receive(boolean wanted);

    /** Sends until the queue is empty, or fails. Not called again before then. */
    void send(SendQueue queue);

    /**
     * As {@link #send}, but together with other sockets' sends, when the loop next waits. The first attempt is reported
     * even if it moves nothing.
     *
     * @return false if the back end would rather send at once, and has done nothing
     */
    default boolean sendInBatch(SendQueue queue) {
        return false;
    }

    /**
     * Looks for progress that raised no event, and returns whether the peer has all that was sent.
     *
     * @return the bytes sent but not yet acknowledged, or -1 if that is unknown
     */
    long probe();

    /** Called when the queue is empty. */
    void shutdownOutput() throws IOException;

    /** Returns how much of the pool is taken by input that has arrived and that the channel has not asked for. */
    default long heldInputBytes() {
        return 0;
    }

    /** Cancels all operations. An attached endpoint reports {@link EndpointResults#closed} later. */
    void close(boolean reset);

    private static SocketException connectedAlready() {
        return new SocketException("it is connected already");
    }
}
