package io.reactor.benchmarks.micro;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.reactor.benchmarks.netty.NettyTransport;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Netty's pipeline for {@link PipelineHop}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls connect first.
public class NettyHops extends PipelineHop.Hops {
    Channel channel;
    private ServerSocketChannel peer;

    @Setup
    public void connect(Loop.Netty loop) throws IOException, InterruptedException {
        peer = listen();
        channel = new Bootstrap()
                .group(loop.group)
                .channelFactory(NettyTransport.chosen().socketChannels())
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel added) {
                        added.pipeline()
                                .addLast(
                                        new WriteEnd(),
                                        new First(),
                                        new Second(),
                                        new Third(),
                                        new First(),
                                        new Second(),
                                        new Third(),
                                        new ReadEnd());
                    }
                })
                .connect(peer.getLocalAddress())
                .sync()
                .channel();
    }

    /** The channel closes with its loop. */
    @TearDown
    public void disconnect() throws IOException {
        peer.close();
    }

    private static final class First extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
            ctx.write(message, promise);
        }
    }

    private static final class Second extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
            ctx.write(message, promise);
        }
    }

    private static final class Third extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
            ctx.write(message, promise);
        }
    }

    private final class ReadEnd extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            arrived++;
        }
    }

    private final class WriteEnd extends ChannelOutboundHandlerAdapter {
        @Override
        public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
            arrived++;
        }
    }
}
