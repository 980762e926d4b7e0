package io.reactor.channel;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.DefaultDatagramChannel;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.util.Objects;
import java.util.function.Consumer;

/** Makes UDP sockets. Set it up on one thread; after that any thread may use it, many times. */
public final class DatagramBootstrap {
    private final EventLoopGroup loops;
    private ChannelSpec spec = ChannelSpec.of(ChannelKind.DATAGRAM);

    /** Puts each socket on the group's next loop. */
    public DatagramBootstrap(EventLoopGroup loops) {
        this.loops = Objects.requireNonNull(loops, "loops");
    }

    /** Sets an option on each socket. */
    public <T> DatagramBootstrap option(ChannelOption<T> option, T value) {
        spec = spec.withOption(option, value);
        return this;
    }

    /** Sets an attribute on each socket, before its handlers are added. */
    public <T> DatagramBootstrap attribute(AttributeKey<T> key, T value) {
        spec = spec.withAttribute(key, value);
        return this;
    }

    /** Adds each socket's handlers, on its loop. If called again, the initializers run in order. */
    public DatagramBootstrap pipeline(Consumer<ChannelPipeline> initializer) {
        spec = spec.withInitializer(initializer);
        return this;
    }

    /** Serves any peer, on all IPv4 and IPv6 addresses. Port zero picks a free port. */
    public Future<DatagramChannel> bind(int port) {
        return bind(Addresses.wildcard(port));
    }

    /** Serves any peer, on a literal address or that of a host name. */
    public Future<DatagramChannel> bind(String host, int port) {
        return bind(Addresses.of(host, port));
    }

    /** Serves any peer. A failure names the address and the cause. */
    public Future<DatagramChannel> bind(InetSocketAddress local) {
        return DefaultDatagramChannel.open(loops.next(), spec, Objects.requireNonNull(local, "local"), null);
    }

    /** Talks to one peer only, from a free port. */
    public Future<DatagramChannel> connect(String host, int port) {
        return connect(Addresses.of(host, port));
    }

    /** Talks to one peer only, from a free port. If nothing listens there, handlers get a {@link PortUnreachableException}. */
    public Future<DatagramChannel> connect(InetSocketAddress remote) {
        return DefaultDatagramChannel.open(loops.next(), spec, null, Objects.requireNonNull(remote, "remote"));
    }

    /** Talks to one peer only, from this address. */
    public Future<DatagramChannel> connect(InetSocketAddress remote, InetSocketAddress local) {
        return DefaultDatagramChannel.open(
                loops.next(), spec, Objects.requireNonNull(local, "local"), Objects.requireNonNull(remote, "remote"));
    }
}
