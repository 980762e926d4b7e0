package io.reactor.channel.pool;

import io.reactor.base.Future;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.EventLoopGroup;
import java.net.SocketAddress;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a pool's builder was told. */
public record PoolSettings(
        EventLoopGroup loops,
        Bootstrap bootstrap,
        SocketAddress remote,
        int maxConnections,
        int maxWaiters,
        long acquireTimeoutNanos,
        long maxIdleNanos,
        long maxLifetimeNanos,
        long firstBackoffNanos,
        long maxBackoffNanos,
        @Nullable Function<Channel, ? extends Future<?>> setUp,
        @Nullable Function<Channel, ? extends Future<?>> healthCheck) {

    /** Returns the wait after this many failures in a row. Chance keeps many clients from coming back together. */
    long backoffNanos(int failures) {
        double full = Math.min(firstBackoffNanos * Math.pow(2, failures - 1), (double) maxBackoffNanos);
        return (long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1));
    }
}
