package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** One bind or connect: the name lookup, the timeout, and an error that names the address. */
final class Opener extends Timer {
    private final DefaultChannel channel;
    private final SocketAddress address;
    private final @Nullable SocketAddress local;
    private final Promise<Channel> promise;
    private final boolean listens;

    Opener(DefaultChannel channel, SocketAddress address, @Nullable SocketAddress local, Promise<Channel> promise) {
        this.channel = channel;
        this.address = address;
        this.local = local;
        this.promise = promise;
        this.listens = channel.kind == ChannelKind.LISTENER;
    }

    void begin() {
        if (!listens) {
            channel.loop.startTimer(this, Nanos.of(channel.option(ChannelOption.CONNECT_TIMEOUT)));
        }
        if (Addresses.needsLookup(address) || Addresses.needsLookup(local)) {
            Thread.ofPlatform().name("reactor-lookup").daemon().start(this::resolveAndOpen);
        } else {
            resolveAndOpen();
        }
    }

    void settle(@Nullable Throwable failure) {
        channel.loop.timers().remove(this);
        if (failure == null) {
            promise.trySuccess(channel);
        } else {
            promise.tryFailure(failure);
        }
    }

    Throwable explain(Throwable cause) {
        if (!(cause instanceof IOException)) {
            return cause;
        }
        String message = (listens ? "Cannot bind " : "Cannot connect to ") + Addresses.format(address)
                + (local == null ? "" : " from " + Addresses.format(local)) + ": " + cause.getMessage();
        IOException explained = switch (cause) {
            case UnknownHostException _ -> new UnknownHostException(message);
            case SocketTimeoutException _ -> new SocketTimeoutException(message);
            default -> listens ? new BindException(message) : new ConnectException(message);
        };
        return explained.initCause(cause);
    }

    @Override
    protected void expire() {
        long millis = channel.option(ChannelOption.CONNECT_TIMEOUT).toMillis();
        channel.lifecycle.abort(new SocketTimeoutException("timed out after " + millis + " ms"));
    }

    private void resolveAndOpen() {
        try {
            InetSocketAddress resolved = Addresses.resolve(address);
            InetSocketAddress resolvedLocal = local == null ? null : Addresses.resolve(local);
            channel.onLoop(null, () -> open(resolved, resolvedLocal));
        } catch (UnknownHostException | RuntimeException e) {
            channel.onLoop(null, () -> channel.lifecycle.abort(e));
        }
    }

    private void open(InetSocketAddress resolved, @Nullable InetSocketAddress resolvedLocal) {
        if (!channel.isOpen()) {
            return;
        }
        try {
            Endpoint endpoint = channel.loop.driver.open(resolved, listens);
            channel.lifecycle.attach(endpoint);
            if (listens) {
                endpoint.listen(resolved, channel.option(ChannelOption.SO_BACKLOG));
                channel.lifecycle.activate();
                return;
            }
            if (resolvedLocal != null) {
                endpoint.bind(Addresses.inFamilyOf(resolved, resolvedLocal));
            }
            endpoint.connect(Addresses.asDestination(resolved));
        } catch (IOException | RuntimeException e) {
            channel.lifecycle.abort(e);
        }
    }
}
