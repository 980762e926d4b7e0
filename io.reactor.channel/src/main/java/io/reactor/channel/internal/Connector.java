package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a name's addresses as in RFC 8305: the IP versions take turns, an attempt starts when the one before has
 * failed or had its head start, and the first to connect wins.
 */
final class Connector extends Opener {
    private static final long HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final @Nullable SocketAddress local;
    private final ArrayDeque<SocketAddress> untried = new ArrayDeque<>(2);
    private final List<Attempt> attempts = new ArrayList<>(2);
    private final Timer timeout = Timer.of(this::timeOut);
    private final Timer headStart = Timer.of(this::tryNext);
    private List<SocketAddress> localChoices = List.of();

    Connector(DefaultChannel channel, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        super(channel, remote, promise);
        this.local = local;
    }

    @Override
    void begin() {
        channel.loop.startTimer(timeout, Nanos.of(channel.option(ChannelOption.CONNECT_TIMEOUT)));
        if (local == null) {
            resolve(address, this::race);
        } else {
            resolve(local, found -> {
                localChoices = found;
                resolve(address, this::race);
            });
        }
    }

    @Override
    void stop() {
        super.stop();
        channel.loop.timers().remove(timeout);
        channel.loop.timers().remove(headStart);
        untried.clear();
        attempts.forEach(Attempt::close);
    }

    @Override
    IOException describe(IOException cause) {
        var message = new StringBuilder("Cannot connect to " + Addresses.format(address));
        if (local != null) {
            message.append(" from ").append(Addresses.format(local));
        }
        message.append(": ").append(cause.getMessage());
        if (Addresses.needsLookup(address) && !attempts.isEmpty()) {
            message.append(attempts.stream().map(Attempt::toString).collect(Collectors.joining("; ", " (", ")")));
        }
        return new ConnectException(message.toString());
    }

    private void race(List<SocketAddress> found) {
        boolean ipv6First = Addresses.isIpv6(found.getFirst());
        var preferred = new ArrayDeque<SocketAddress>(found.size());
        var others = new ArrayDeque<SocketAddress>(found.size());
        found.forEach(each -> (Addresses.isIpv6(each) == ipv6First ? preferred : others).addLast(each));
        while (!preferred.isEmpty() || !others.isEmpty()) {
            Optional.ofNullable(preferred.pollFirst()).ifPresent(untried::addLast);
            Optional.ofNullable(others.pollFirst()).ifPresent(untried::addLast);
        }
        tryNext();
    }

    private void tryNext() {
        var attempt = new Attempt(untried.removeFirst());
        attempts.add(attempt);
        if (!untried.isEmpty()) {
            channel.loop.startTimer(headStart, HEAD_START_NANOS);
        }
        try {
            attempt.start();
        } catch (IOException | RuntimeException e) {
            attempt.failed(e);
        }
    }

    private void timeOut() {
        long millis = channel.option(ChannelOption.CONNECT_TIMEOUT).toMillis();
        channel.lifecycle.abort(new SocketTimeoutException("timed out after " + millis + " ms"));
    }

    /** One socket that is trying one address. */
    final class Attempt {
        private final SocketAddress remote;
        private final EndpointRouter router = new EndpointRouter(channel, this);
        private final Options optionsAtStart = channel.options;
        private @Nullable Endpoint endpoint;
        private @Nullable Throwable failure;

        private Attempt(SocketAddress remote) {
            this.remote = remote;
        }

        void connected() {
            Endpoint winner = endpoint;
            if (winner == null) {
                return;
            }
            if (reachedItself(winner)) {
                failed(new ConnectException("nothing listens there, and the socket connected to itself"));
                return;
            }
            endpoint = null;
            router.attempt = null;
            channel.lifecycle.choose(winner);
            stop();
            try {
                if (channel.options != optionsAtStart) {
                    channel.options.applyTo(winner, remote instanceof InetSocketAddress);
                }
                channel.lifecycle.activate();
            } catch (IOException e) {
                channel.lifecycle.abort(e);
            }
        }

        void failed(Throwable cause) {
            if (failure != null || !channel.isOpen() || channel.isActive()) {
                return;
            }
            failure = cause;
            close();
            if (!untried.isEmpty()) {
                // By the timer, or a long list of addresses that all fail at once would make a deep stack.
                channel.loop.startTimer(headStart, 0);
            } else if (attempts.stream().allMatch(each -> each.failure != null)) {
                channel.lifecycle.abort(
                        attempts.size() == 1
                                ? cause
                                : new ConnectException("all " + attempts.size() + " addresses failed"));
            }
        }

        @Override
        public String toString() {
            String target =
                    remote instanceof InetSocketAddress inet ? inet.getAddress().getHostAddress() : remote.toString();
            return target + ": " + (failure == null ? "no answer" : failure.getMessage());
        }

        private void start() throws IOException {
            Endpoint opened = newEndpoint(remote, false);
            endpoint = opened;
            channel.lifecycle.join(opened, router, remote instanceof InetSocketAddress);
            if (!localChoices.isEmpty()) {
                SocketAddress from = localChoices.stream()
                        .filter(choice -> Addresses.isIpv6(choice) == Addresses.isIpv6(remote))
                        .findFirst()
                        .orElse(localChoices.getFirst());
                opened.bind(Addresses.inFamilyOf(remote, from));
                noteBound(from);
            }
            opened.connect(remote instanceof InetSocketAddress inet ? Addresses.asDestination(inet) : remote);
        }

        /** TCP allows it when the system happens to pick the remote port as the local one. */
        private boolean reachedItself(Endpoint connected) {
            try {
                return channel.kind == ChannelKind.CLIENT
                        && remote instanceof InetSocketAddress
                        && connected.localAddress().equals(connected.remoteAddress());
            } catch (IOException alreadyBroken) {
                return false;
            }
        }

        private void close() {
            Endpoint open = endpoint;
            endpoint = null;
            if (open != null) {
                open.close(true);
            }
        }
    }
}
