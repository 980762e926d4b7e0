package io.reactor.channel;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.DefaultChannel;
import io.reactor.channel.internal.ListenerPerLoop;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Makes listeners. Set it up on one thread. A listener keeps the settings that it was bound with. */
public final class ServerBootstrap {
    private final EventLoopGroup acceptors;
    private final EventLoopGroup workers;
    private ChannelSpec listener = ChannelSpec.of(ChannelKind.LISTENER);
    private ChannelSpec child = ChannelSpec.of(ChannelKind.ACCEPTED);

    /** Accepts and serves connections on one group. */
    public ServerBootstrap(EventLoopGroup loops) {
        this(loops, loops);
    }

    /** Accepts connections on one group and serves them on another, which must have the same transport. */
    public ServerBootstrap(EventLoopGroup acceptors, EventLoopGroup workers) {
        if (acceptors.transport() != workers.transport()) {
            throw new IllegalArgumentException("The acceptors use " + acceptors.transport() + " and the workers use "
                    + workers.transport() + ", but both groups need the same transport");
        }
        this.acceptors = acceptors;
        this.workers = workers;
    }

    /** Sets an option on the listener. */
    public <T> ServerBootstrap option(ChannelOption<T> option, T value) {
        listener = listener.withOption(option, value);
        return this;
    }

    /** Sets an attribute on the listener. */
    public <T> ServerBootstrap attribute(AttributeKey<T> key, T value) {
        listener = listener.withAttribute(key, value);
        return this;
    }

    /** Adds the listener's handlers, on its loop, which read each accepted {@link Channel} as a message. */
    public ServerBootstrap pipeline(Consumer<ChannelPipeline> initializer) {
        listener = listener.withInitializer(initializer);
        return this;
    }

    /** Sets an option on each accepted connection. */
    public <T> ServerBootstrap childOption(ChannelOption<T> option, T value) {
        child = child.withOption(option, value);
        return this;
    }

    /** Sets an attribute on each accepted connection, before its handlers are added. */
    public <T> ServerBootstrap childAttribute(AttributeKey<T> key, T value) {
        child = child.withAttribute(key, value);
        return this;
    }

    /** Adds each accepted connection's handlers, on its loop. If called again, the initializers run in order. */
    public ServerBootstrap childPipeline(Consumer<ChannelPipeline> initializer) {
        child = child.withInitializer(initializer);
        return this;
    }

    /** Listens on all IPv4 and IPv6 addresses. Port zero picks a free port. */
    public Future<Channel> bind(int port) {
        return bind(Addresses.wildcard(port));
    }

    /** Listens on a literal address, or on that of a host name, which is looked up off the loop. */
    public Future<Channel> bind(String host, int port) {
        return bind(Addresses.of(host, port));
    }

    /**
     * Listens on an internet address, a {@link UnixDomainSocketAddress}, whose file is removed on closing, or a
     * {@link LocalAddress}. A failure names the address and the cause.
     *
     * @throws IllegalStateException if {@link #childPipeline} was not called
     */
    public Future<Channel> bind(SocketAddress local) {
        return DefaultChannel.bind(
                acceptors.next(), listener, workers, checkedChild(), Objects.requireNonNull(local, "local"));
    }

    /**
     * Listens once on each worker loop, with {@link ChannelOption#SO_REUSEPORT}. Linux spreads connections over the
     * listeners, and each stays on the loop that accepted it. macOS gives them all to one.
     */
    public Future<List<Channel>> bindOnEachLoop(InetSocketAddress local) {
        return ListenerPerLoop.bind(workers, listener, checkedChild(), Objects.requireNonNull(local, "local"));
    }

    private ChannelSpec checkedChild() {
        if (child.initializer() == null) {
            throw new IllegalStateException("Call childPipeline first: accepted connections would have no handlers");
        }
        return child;
    }
}
