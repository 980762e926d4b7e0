package io.reactor.benchmarks.netty;

import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;

/** Netty's side of a network row. Its argument is a {@link NettyPipeline}; JVM flags choose the rest. */
public final class NettyServer {
    /** Large from the start and never below a whole message, so that one read takes all that has arrived. */
    private static final int RECEIVE_BYTES = 32 << 10;

    private NettyServer() {}

    static void main(String[] arguments) throws InterruptedException {
        var pipeline = NettyPipeline.valueOf(arguments[0]);
        var transport = NettyTransport.chosen();
        EventLoopGroup loop = transport.startLoop();
        try {
            var bootstrap = transport
                    .bootstrap(loop)
                    .childOption(ChannelOption.TCP_NODELAY, true)
                    .childHandler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline().addLast(pipeline.newHandlers());
                        }
                    });
            if (pipeline == NettyPipeline.ECHO) {
                bootstrap.childOption(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(RECEIVE_BYTES, RECEIVE_BYTES, 2 * RECEIVE_BYTES));
            }
            Channel listener = bootstrap.bind("127.0.0.1", 0).sync().channel();
            int port = ((InetSocketAddress) listener.localAddress()).getPort();
            System.out.printf("netty listening on 127.0.0.1:%d using %s%n", port, transport);
            listener.closeFuture().sync();
        } finally {
            loop.shutdownGracefully();
        }
    }
}
