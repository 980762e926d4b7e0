package io.reactor.benchmarks.micro;

import io.netty.channel.Channel;
import io.netty.channel.pool.AbstractChannelPoolHandler;
import io.netty.channel.pool.FixedChannelPool;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelPool;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Borrows the one connection of a bounded pool, on that connection's loop, and gives it back. */
@SuppressWarnings("NullAway.Init") // JMH calls connect first.
public class Borrowing {
    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void idleReactor(Reactor side) throws InterruptedException, ExecutionException {
        side.repeat(() -> side.pool.acquire().resultNow().close());
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void idleNetty(Netty side) throws InterruptedException, ExecutionException {
        side.repeat(() -> side.pool.release(side.pool.acquire().getNow()));
    }

    @State(Scope.Benchmark)
    public static class Reactor extends Loop.Reactor {
        private ServerSocketChannel peer;
        private ChannelPool pool;

        @Setup
        public void connect() throws IOException, InterruptedException {
            peer = PipelineHop.Hops.listen();
            pool = ChannelPool.builder(new Bootstrap(group), peer.getLocalAddress())
                    .maxConnections(1)
                    .build();
            pool.acquire().await().close();
        }

        @TearDown
        public void disconnect() throws IOException {
            peer.close();
        }
    }

    @State(Scope.Benchmark)
    public static class Netty extends Loop.Netty {
        private ServerSocketChannel peer;
        private FixedChannelPool pool;

        @Setup
        public void connect() throws IOException, InterruptedException {
            peer = PipelineHop.Hops.listen();
            var noSetUp = new AbstractChannelPoolHandler() {
                @Override
                public void channelCreated(Channel channel) {}
            };
            pool = new FixedChannelPool(
                    NettyTransport.chosen().connector(group).remoteAddress(peer.getLocalAddress()), noSetUp, 1);
            pool.release(pool.acquire().sync().getNow()).sync();
        }

        @TearDown
        public void disconnect() throws IOException {
            peer.close();
        }
    }
}
