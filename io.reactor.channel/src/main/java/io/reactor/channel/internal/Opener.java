package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.local.LocalEndpoint;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** One bind or connect: the name lookup, the timeout, and an error that names the address. */
final class Opener extends Timer {
    private final DefaultChannel channel;
    private final SocketAddress address;
    private final @Nullable SocketAddress local;
    private final Promise<Channel> promise;
    private final boolean listens;

    Opener(
            DefaultChannel channel,
            SocketAddress address,
            @Nullable SocketAddress local,
            boolean listens,
            Promise<Channel> promise) {
        this.channel = channel;
        this.address = address;
        this.local = local;
        this.promise = promise;
        this.listens = listens;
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
            SocketAddress resolved = Addresses.resolve(address);
            SocketAddress resolvedLocal = local == null ? null : Addresses.resolve(local);
            channel.onLoop(null, () -> open(resolved, resolvedLocal));
        } catch (IOException | RuntimeException e) {
            channel.onLoop(null, () -> channel.lifecycle.abort(e));
        }
    }

    private void open(SocketAddress resolved, @Nullable SocketAddress resolvedLocal) {
        if (!channel.isOpen()) {
            return;
        }
        try {
            Endpoint endpoint = newEndpoint(resolved, listens);
            channel.lifecycle.attach(endpoint, resolved instanceof InetSocketAddress);
            if (listens) {
                checkChildOptions(resolved);
                endpoint.listen(resolved, channel.option(ChannelOption.SO_BACKLOG));
                noteBound(resolved);
                channel.lifecycle.activate();
                return;
            }
            if (resolvedLocal != null) {
                endpoint.bind(Addresses.inFamilyOf(resolved, resolvedLocal));
                noteBound(resolvedLocal);
            }
            endpoint.connect(resolved instanceof InetSocketAddress inet ? Addresses.asDestination(inet) : resolved);
        } catch (IOException | RuntimeException e) {
            channel.lifecycle.abort(e);
        }
    }

    private Endpoint newEndpoint(SocketAddress like, boolean listener) throws IOException {
        if (channel.kind == ChannelKind.DATAGRAM && like instanceof InetSocketAddress) {
            return channel.loop.driver.openDatagram(like);
        }
        if (channel.kind == ChannelKind.DATAGRAM
                || channel.output.queue.carriesBytes == (like instanceof LocalAddress)) {
            throw new IllegalArgumentException("A handler cannot redirect this channel to " + like);
        }
        return like instanceof LocalAddress ? new LocalEndpoint() : channel.loop.driver.open(like, listener);
    }

    /** An option that cannot be honoured fails the bind, rather than each connection in turn. */
    private void checkChildOptions(SocketAddress like) throws IOException {
        Acceptor acceptor = channel.input.acceptor;
        if (acceptor != null && acceptor.childOptions().hasSocketOptions()) {
            Endpoint trial = newEndpoint(like, false);
            try {
                acceptor.childOptions().applyTo(trial, false);
            } finally {
                trial.close(false);
            }
        }
    }

    private void noteBound(SocketAddress bound) throws IOException {
        if (bound instanceof UnixDomainSocketAddress unix) {
            channel.lifecycle.socketFile = SocketFile.of(unix);
        }
    }
}
