package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transport;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One real I/O event loop of either library. */
public abstract class Loop {
    /** So many operations that handing them to the loop does not show in their time. */
    static final int BATCH = 500_000;

    abstract ScheduledExecutorService executor();

    /** Runs an operation {@link #BATCH} times on the loop's thread. */
    final void repeat(Runnable operation) throws InterruptedException, ExecutionException {
        run(() -> {
            for (int i = 0; i < BATCH; i++) {
                operation.run();
            }
        });
    }

    final void run(Runnable task) throws InterruptedException, ExecutionException {
        executor().submit(task).get();
    }

    @State(Scope.Benchmark)
    public static class Reactor extends Loop {
        final EventLoopGroup group = EventLoopGroup.create(1);
        private final ScheduledExecutorService loop = group.next();

        @Setup
        public void requireNativeTransport() {
            if (group.transport() == Transport.NIO) {
                throw new IllegalStateException("The loop fell back to NIO: " + group.transportReason());
            }
        }

        @TearDown
        public void stop() {
            group.close();
        }

        @Override
        ScheduledExecutorService executor() {
            return loop;
        }
    }

    @State(Scope.Benchmark)
    public static class Netty extends Loop {
        final io.netty.channel.EventLoopGroup group = NettyTransport.chosen().startLoop();
        private final ScheduledExecutorService loop = group.next();

        @TearDown
        public void stop() throws InterruptedException {
            group.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
        }

        @Override
        ScheduledExecutorService executor() {
            return loop;
        }
    }
}
