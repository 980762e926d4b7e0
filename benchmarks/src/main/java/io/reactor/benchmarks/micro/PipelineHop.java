package io.reactor.benchmarks.micro;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * Sends a message through the pipeline of a connected channel. The handlers are of several classes, so that calls to
 * them cannot be inlined, and the one at the far end counts the message and drops it.
 */
public class PipelineHop {
    /** Six handlers that pass the message on, and the one that takes it. */
    private static final int HOPS = 7;

    private static final Object MESSAGE = new Object();

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH * HOPS)
    public void inboundReactor(Loop.Reactor loop, ReactorHops hops) throws InterruptedException, ExecutionException {
        var pipeline = hops.channel.pipeline();
        hops.send(loop, () -> pipeline.fireChannelRead(MESSAGE));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH * HOPS)
    public void inboundNetty(Loop.Netty loop, NettyHops hops) throws InterruptedException, ExecutionException {
        var pipeline = hops.channel.pipeline();
        hops.send(loop, () -> pipeline.fireChannelRead(MESSAGE));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH * HOPS)
    public void outboundReactor(Loop.Reactor loop, ReactorHops hops) throws InterruptedException, ExecutionException {
        var channel = hops.channel;
        hops.send(loop, () -> channel.write(MESSAGE));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH * HOPS)
    public void outboundNetty(Loop.Netty loop, NettyHops hops) throws InterruptedException, ExecutionException {
        var channel = hops.channel;
        var noPromise = channel.voidPromise();
        hops.send(loop, () -> channel.write(MESSAGE, noPromise));
    }

    /** What both libraries' pipelines have in common. */
    public abstract static class Hops {
        int arrived;

        /** Returns a listener that never accepts: the kernel completes a connection for it. */
        static ServerSocketChannel listen() throws IOException {
            SocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            return ServerSocketChannel.open().bind(anyPort);
        }

        final void send(Loop loop, Runnable sendOne) throws InterruptedException, ExecutionException {
            arrived = 0;
            loop.repeat(sendOne);
            if (arrived != Loop.BATCH) {
                throw new IllegalStateException(arrived + " of " + Loop.BATCH + " messages arrived");
            }
        }
    }
}
