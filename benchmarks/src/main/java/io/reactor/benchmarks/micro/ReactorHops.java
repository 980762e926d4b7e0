package io.reactor.benchmarks.micro;

import io.reactor.base.Promise;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Our pipeline for {@link PipelineHop}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls connect first.
public class ReactorHops extends PipelineHop.Hops {
    Channel channel;
    private ServerSocketChannel peer;

    @Setup
    public void connect(Loop.Reactor loop) throws IOException, InterruptedException {
        peer = listen();
        channel = new Bootstrap(loop.group)
                .pipeline(pipeline -> pipeline.addLast(
                        new WriteEnd(),
                        new First(),
                        new Second(),
                        new Third(),
                        new First(),
                        new Second(),
                        new Third(),
                        new ReadEnd()))
                .connect(peer.getLocalAddress())
                .await();
    }

    @TearDown
    public void disconnect() throws IOException {
        channel.abort();
        peer.close();
    }

    private static final class First extends ChannelHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
            ctx.write(message, promise);
        }
    }

    private static final class Second extends ChannelHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
            ctx.write(message, promise);
        }
    }

    private static final class Third extends ChannelHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
            ctx.write(message, promise);
        }
    }

    private final class ReadEnd extends ChannelHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            arrived++;
        }
    }

    private final class WriteEnd extends ChannelHandler {
        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
            arrived++;
        }
    }
}
