package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transport;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Scope;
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
        final EventLoopGroup group = startLoop();
        private final ScheduledExecutorService loop = group.next();

        /** Starts a group of one loop, which is on NIO only if that was asked for. */
        static EventLoopGroup startLoop() {
            Transport wanted = Settings.transportOfThisJvm();
            var group = EventLoopGroup.builder().threads(1).transport(wanted).build();
            if (group.transport() == Transport.NIO && wanted != Transport.NIO) {
                group.close();
                throw new IllegalStateException("The loop fell back to NIO: " + group.transportReason());
            }
            return group;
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
