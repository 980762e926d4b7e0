package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.local.LocalEndpoint;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One bind or connect: the name lookups, and an error that names the address. */
abstract sealed class Opener permits Binder, Connector {
    final DefaultChannel channel;
    final SocketAddress address;
    private final Promise<Channel> promise;
    private @Nullable Thread lookup;

    Opener(DefaultChannel channel, SocketAddress address, Promise<Channel> promise) {
        this.channel = channel;
        this.address = address;
        this.promise = promise;
    }

    abstract void begin();

    /** Returns an error that says what was tried. */
    abstract IOException describe(IOException cause);

    /** Gives up whatever is under way. */
    void stop() {
        if (lookup != null) {
            lookup.interrupt();
            lookup = null;
        }
    }

    final void settle(@Nullable Throwable failure) {
        if (failure == null) {
            promise.trySuccess(channel);
        } else {
            promise.tryFailure(failure);
        }
    }

    final Throwable explain(Throwable cause) {
        if (!(cause instanceof IOException failure)) {
            return cause;
        }
        IOException described = describe(failure);
        Throwable explained = switch (failure) {
            case UnknownHostException _ -> new UnknownHostException(described.getMessage());
            case SocketTimeoutException _ -> new SocketTimeoutException(described.getMessage());
            default -> described;
        };
        return explained.initCause(cause);
    }

    /** Goes on, on the loop, with all that the address stands for. If it stands for nothing, the channel is aborted. */
    final void resolve(SocketAddress unresolved, Consumer<List<SocketAddress>> next) {
        Runnable job = () -> {
            try {
                List<SocketAddress> found = Addresses.resolve(unresolved, channel.resolver);
                channel.onLoop(() -> {
                    if (channel.isOpen()) {
                        next.accept(found);
                    }
                });
            } catch (Throwable e) {
                channel.onLoop(() -> channel.lifecycle.abort(e));
            }
        };
        if (Addresses.needsLookup(unresolved)) {
            lookup = Thread.ofVirtual().name("reactor-lookup").start(job);
        } else {
            job.run();
        }
    }

    final Endpoint newEndpoint(SocketAddress like, boolean listener) throws IOException {
        if (channel.kind == ChannelKind.DATAGRAM && like instanceof InetSocketAddress) {
            return channel.loop.driver.openDatagram(like);
        }
        if (channel.kind == ChannelKind.DATAGRAM
                || channel.output.queue.carriesBytes == (like instanceof LocalAddress)) {
            throw new IllegalArgumentException("A handler cannot redirect this channel to " + like);
        }
        return like instanceof LocalAddress ? new LocalEndpoint() : channel.loop.driver.open(like, listener);
    }

    final void noteBound(SocketAddress bound) throws IOException {
        if (bound instanceof UnixDomainSocketAddress unix) {
            channel.lifecycle.socketFile = SocketFile.of(unix);
        }
    }
}
