package io.reactor.channel;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.DefaultChannel;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes client connections. Set it up on one thread; after that any thread may connect with it, many times. */
public final class Bootstrap {
    private final EventLoopGroup loops;
    private ChannelSpec spec = ChannelSpec.of(ChannelKind.CLIENT);
    private @Nullable SocketAddress localAddress;

    /** Puts each connection on the group's next loop. */
    public Bootstrap(EventLoopGroup loops) {
        this.loops = Objects.requireNonNull(loops, "loops");
    }

    /** Sets an option on each connection. */
    public <T> Bootstrap option(ChannelOption<T> option, T value) {
        spec = spec.withOption(option, value);
        return this;
    }

    /** Sets an attribute on each connection, before its handlers are added. */
    public <T> Bootstrap attribute(AttributeKey<T> key, T value) {
        spec = spec.withAttribute(key, value);
        return this;
    }

    /** Adds each connection's handlers, on its loop. If called again, the initializers run in order. */
    public Bootstrap pipeline(Consumer<ChannelPipeline> initializer) {
        spec = spec.withInitializer(initializer);
        return this;
    }

    /** Binds each connection to this address before it connects. */
    public Bootstrap localAddress(SocketAddress address) {
        localAddress = Objects.requireNonNull(address, "address");
        return this;
    }

    /** Connects to a host name, which is looked up off the loop, or to a literal address. */
    public Future<Channel> connect(String host, int port) {
        return connect(Addresses.of(host, port));
    }

    /** Connects to any kind of address that can be bound. A failure names the address and the cause. Cancelling the future gives up the attempt. */
    public Future<Channel> connect(SocketAddress remote) {
        return DefaultChannel.connect(loops.next(), spec, Objects.requireNonNull(remote, "remote"), localAddress);
    }
}
