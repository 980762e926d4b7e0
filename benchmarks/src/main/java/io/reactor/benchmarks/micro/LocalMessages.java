package io.reactor.benchmarks.micro;

import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.local.LocalIoHandler;
import io.netty.channel.local.LocalServerChannel;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.ServerBootstrap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Has objects echoed through an in-VM connection. The client checks that each one comes back itself, and in order. */
public class LocalMessages {
    private static final int MESSAGES = 100_000;
    private static final int IN_FLIGHT = 64;
    private static final String ADDRESS = "bench";

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void oneLoopReactor(Reactor side) throws InterruptedException, ExecutionException {
        side.exchange(1);
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void oneLoopNetty(Netty side) throws InterruptedException, ExecutionException {
        side.exchange(1);
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void twoLoopsReactor(Reactor side) throws InterruptedException, ExecutionException {
        side.exchange(2);
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void twoLoopsNetty(Netty side) throws InterruptedException, ExecutionException {
        side.exchange(2);
    }

    /** A connected client: its loop, and how to write and flush there. */
    record Client(Executor loop, Consumer<Object> write, Runnable flush) {}

    /** The client's work, which is the same for both libraries. */
    public abstract static class Side {
        private final Object[] messages =
                Stream.generate(Object::new).limit(4 * IN_FLIGHT).toArray();
        private CompletableFuture<Integer> finished = new CompletableFuture<>();
        private @Nullable Client client;
        private int sent;
        private int received;

        abstract Client connect(int loops) throws InterruptedException;

        /** Connects in the first invocation, which is always part of the warm-up. */
        final void exchange(int loops) throws InterruptedException, ExecutionException {
            if (client == null) {
                client = connect(loops);
            }
            Client connected = client;
            finished = new CompletableFuture<>();
            connected.loop().execute(() -> {
                sent = 0;
                received = 0;
                while (sent < IN_FLIGHT) {
                    connected.write().accept(nextMessage());
                }
                connected.flush().run();
            });
            finished.get();
        }

        /** Checks a reply, and returns whether to send another message. */
        final boolean replied(Object reply) {
            if (!messages[received++ % (4 * IN_FLIGHT)].equals(reply)) {
                finished.completeExceptionally(new IllegalStateException("A message was lost, or came out of order"));
            } else if (received == MESSAGES) {
                finished.complete(received);
            }
            return sent < MESSAGES;
        }

        final Object nextMessage() {
            return messages[sent++ % (4 * IN_FLIGHT)];
        }
    }

    @State(Scope.Benchmark)
    public static class Reactor extends Side {
        private final EventLoopGroup serving = Loop.Reactor.startLoop();
        private final EventLoopGroup other = Loop.Reactor.startLoop();

        @Override
        Client connect(int loops) throws InterruptedException {
            new ServerBootstrap(serving)
                    .childPipeline(
                            pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, message) -> ctx.write(message))))
                    .bind(LocalAddress.of(ADDRESS))
                    .await();
            var channel = new Bootstrap(loops == 1 ? serving : other)
                    .pipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, reply) -> {
                        if (replied(reply)) {
                            ctx.write(nextMessage());
                        }
                    })))
                    .connect(LocalAddress.of(ADDRESS))
                    .await();
            return new Client(channel.eventLoop(), channel::write, channel::flush);
        }

        @TearDown
        public void stop() {
            other.close();
            serving.close();
        }
    }

    /** Netty's local channels run on loops made for them, which never ask the kernel for events. */
    @State(Scope.Benchmark)
    public static class Netty extends Side {
        private final MultiThreadIoEventLoopGroup serving =
                new MultiThreadIoEventLoopGroup(1, LocalIoHandler.newFactory());
        private final MultiThreadIoEventLoopGroup other =
                new MultiThreadIoEventLoopGroup(1, LocalIoHandler.newFactory());

        @Override
        Client connect(int loops) throws InterruptedException {
            NettyTuning.verify();
            var address = new io.netty.channel.local.LocalAddress(ADDRESS);
            new io.netty.bootstrap.ServerBootstrap()
                    .group(serving)
                    .channel(LocalServerChannel.class)
                    .childHandler(new NettyPipeline.Reply())
                    .bind(address)
                    .sync();
            var channel = new io.netty.bootstrap.Bootstrap()
                    .group(loops == 1 ? serving : other)
                    .channel(LocalChannel.class)
                    .handler(new NettyPipeline.Reply() {
                        @Override
                        public void channelRead(io.netty.channel.ChannelHandlerContext ctx, Object reply) {
                            if (replied(reply)) {
                                ctx.write(nextMessage(), ctx.voidPromise());
                            }
                        }
                    })
                    .connect(address)
                    .sync()
                    .channel();
            return new Client(
                    channel.eventLoop(), message -> channel.write(message, channel.voidPromise()), channel::flush);
        }

        @TearDown
        public void stop() throws InterruptedException {
            other.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
            serving.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
        }
    }
}
