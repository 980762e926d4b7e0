package io.reactor.channel;

import io.reactor.base.Future;
import io.reactor.base.internal.Nanos;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.pool.DefaultChannelPool;
import io.reactor.channel.pool.PoolSettings;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Client connections to one destination, each lent to one borrower at a time. Safe to use from any thread. A borrower on
 * one of the bootstrap's loops gets a connection on that loop if one is idle or a new one is made.
 */
public interface ChannelPool extends AutoCloseable {
    /** Begins a pool of connections to a host name or a literal address, with the bootstrap's present settings. */
    static Builder builder(Bootstrap bootstrap, String host, int port) {
        return builder(bootstrap, Addresses.of(host, port));
    }

    /** Begins a pool of connections to any kind of address, with the bootstrap's present settings. */
    static Builder builder(Bootstrap bootstrap, SocketAddress remote) {
        return new Builder(bootstrap, Objects.requireNonNull(remote, "remote"));
    }

    /**
     * Borrows a connection. Listeners run on the caller's loop, if it is on one of the bootstrap's. A caller that stops
     * waiting must cancel the future, or else close the lease that it gives. An interrupt of the wait cancels it.
     *
     * <p>It fails with {@link RejectedExecutionException} if too many are waiting or the pool is closed, with
     * {@link TimeoutException} after the acquire timeout, and with the cause if connecting fails while the pool has no
     * other connection to wait for.
     */
    Future<Lease> acquire();

    /**
     * As {@link #acquire()}, for a connection that has been neither lent nor idle, as when trying again after one that
     * was stale. It goes ahead of other waiters, and a full pool closes an idle connection to make room. If connecting
     * fails, so does this.
     */
    Future<Lease> acquireNew();

    /** Returns current figures. */
    Stats stats();

    /** Fails all who wait, and closes idle connections. Lent ones close when they come back. */
    @Override
    void close();

    /**
     * The loan of a connection, which any thread may end. Once it has ended, further calls to close or discard it do
     * nothing.
     */
    interface Lease extends AutoCloseable {
        /**
         * Returns the connection.
         *
         * @throws IllegalStateException if the lease has ended
         */
        Channel channel();

        /** Gives the connection back, for the next borrower. It must have no exchange under way. */
        @Override
        void close();

        /** Ends the lease and closes the connection, which is not fit to be used again. */
        void discard();

        /**
         * Ends the lease and takes the connection out of the pool, which frees its place. It is now the caller's to close.
         *
         * @throws IllegalStateException if the lease has ended
         */
        Channel detach();
    }

    /**
     * A pool's figures.
     *
     * @param idle connections ready to be lent
     * @param leased connections that are lent
     * @param preparing connections that are connecting, being set up or being checked
     * @param waiters acquires that wait for a connection
     * @param connects connections made and set up so far
     * @param failedConnects attempts to do that which failed
     * @param timeouts acquires that timed out
     */
    record Stats(int idle, int leased, int preparing, int waiters, long connects, long failedConnects, long timeouts) {}

    /** Settings for a new pool. */
    final class Builder {
        private final EventLoopGroup loops;
        private final Bootstrap bootstrap;
        private final SocketAddress remote;
        private int maxConnections = 64;
        private int maxWaiters = 1024;
        private Duration acquireTimeout = Duration.ofSeconds(30);
        private Duration maxIdleTime = Duration.ofSeconds(60);
        private Duration maxLifetime = Duration.ofSeconds(Long.MAX_VALUE);
        private Duration firstBackoff = Duration.ofMillis(50);
        private Duration maxBackoff = Duration.ofSeconds(2);
        private @Nullable Function<Channel, ? extends Future<?>> setUp;
        private @Nullable Function<Channel, ? extends Future<?>> healthCheck;

        private Builder(Bootstrap bootstrap, SocketAddress remote) {
            this.loops = bootstrap.loops();
            this.bootstrap = bootstrap.on(loops.executors().getFirst());
            this.remote = remote;
        }

        /** Caps the connections, besides those that are closing. The default is 64. */
        public Builder maxConnections(int count) {
            maxConnections = atLeast(1, count, "maxConnections");
            return this;
        }

        /** Caps the acquires that wait for another borrower to finish. The default is 1,024. */
        public Builder maxWaiters(int count) {
            maxWaiters = atLeast(0, count, "maxWaiters");
            return this;
        }

        /** Limits an acquire and each set-up. A health check gets a quarter of it. The default is 30 seconds. */
        public Builder acquireTimeout(Duration timeout) {
            acquireTimeout = positive(timeout, "acquireTimeout");
            return this;
        }

        /** Closes a connection that has been idle for this long. The default is 60 seconds. */
        public Builder maxIdleTime(Duration time) {
            maxIdleTime = positive(time, "maxIdleTime");
            return this;
        }

        /** Closes a connection of this age, once it is not lent. The default is no limit. */
        public Builder maxLifetime(Duration time) {
            maxLifetime = positive(time, "maxLifetime");
            return this;
        }

        /**
         * Sets the wait after a failed connect, which doubles with each further failure up to the maximum, less up to a
         * half at random. The defaults are 50 ms and 2 seconds.
         */
        public Builder backoff(Duration first, Duration max) {
            if (positive(first, "backoff").compareTo(max) > 0) {
                throw new IllegalArgumentException("The first backoff, " + first + ", is above the maximum, " + max);
            }
            firstBackoff = first;
            maxBackoff = max;
            return this;
        }

        /**
         * Runs a step, such as a handshake or a login, on each new connection's loop. Its failure is a failed connect.
         */
        public Builder setUp(Function<Channel, ? extends Future<?>> step) {
            setUp = Objects.requireNonNull(step, "step");
            return this;
        }

        /**
         * Runs a check on a connection's loop before each time that it is lent again. If that fails, the connection is
         * aborted and the borrower gets another. If it times out, all idle connections are closed too. One that has
         * closed, in either direction, is never lent.
         */
        public Builder healthCheck(Function<Channel, ? extends Future<?>> check) {
            healthCheck = Objects.requireNonNull(check, "check");
            return this;
        }

        /** Returns the pool, which is the caller's to close. It connects only on demand. */
        public ChannelPool build() {
            return new DefaultChannelPool(new PoolSettings(
                    loops,
                    bootstrap,
                    remote,
                    maxConnections,
                    maxWaiters,
                    Nanos.of(acquireTimeout),
                    Nanos.of(maxIdleTime),
                    Nanos.of(maxLifetime),
                    Nanos.of(firstBackoff),
                    Nanos.of(maxBackoff),
                    setUp,
                    healthCheck));
        }

        private static int atLeast(int min, int value, String name) {
            if (value < min) {
                throw new IllegalArgumentException(name + " must be at least " + min + ": " + value);
            }
            return value;
        }

        private static Duration positive(Duration time, String name) {
            if (!time.isPositive()) {
                throw new IllegalArgumentException(name + " must be positive: " + time);
            }
            return time;
        }
    }
}
