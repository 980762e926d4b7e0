package io.reactor.benchmarks.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.handler.ssl.SslContext;
import io.reactor.benchmarks.shared.Announcement;
import io.reactor.benchmarks.shared.Work;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Netty's side of a network row. Its arguments are a {@link NettyPipeline}, and the examples' options {@code --threads},
 * {@code --unix}, {@code --root}, {@code --cert} and {@code --key}. JVM flags choose the rest.
 */
public final class NettyServer {
    /** Large from the start and never below a whole message, so that one read takes all that has arrived. */
    private static final int LARGE_READ_BYTES = 32 << 10;

    /** Fixed, because an adaptive size shrinks until a message fills it, which costs a second read. */
    private static final int SMALL_READ_BYTES = 2 << 10;

    private static final int HUGE_READ_BYTES = 1 << 20;
    private static final int DATAGRAMS_PER_BATCH = 16;
    private static final int READS_PER_TURN = 64;

    private NettyServer() {}

    static void main(String[] arguments) throws IOException, InterruptedException {
        var pipeline = NettyPipeline.valueOf(arguments[0]);
        Path root = Path.of(option(arguments, "--root")).toRealPath();
        SslContext tls = NettyTls.chosenContext(
                option(arguments, "--cert"), option(arguments, "--key"), pipeline == NettyPipeline.HTTP2);
        var transport = NettyTransport.chosen();
        if (!pipeline.isUntuned()) {
            NettyTuning.verify();
        }
        EventLoopGroup loop = transport.startLoops(Integer.parseInt(option(arguments, "--threads")));
        try {
            if (pipeline.isClient()) {
                NettyClients.dial(transport, loop, handlerOf(pipeline, root));
                return;
            }
            String unixPath = option(arguments, "--unix");
            SocketAddress address = unixPath.isEmpty() ? Work.ANY_PORT : transport.unixAddress(unixPath);
            ChannelFuture binding = pipeline.isDatagram()
                    ? bindDatagrams(transport, loop, pipeline, root)
                    : streams(transport.bootstrap(loop, !unixPath.isEmpty()), pipeline, root, tls)
                            .bind(address);
            Channel listener = binding.sync().channel();
            if (pipeline == NettyPipeline.MIXED) {
                streams(transport.bootstrap(loop), NettyPipeline.HTTP, root, tls)
                        .bind(Work.protocolAddress(1, listener.localAddress()))
                        .sync();
                streams(transport.bootstrap(loop), NettyPipeline.WEBSOCKET, root, tls)
                        .bind(Work.protocolAddress(2, listener.localAddress()))
                        .sync();
            }
            Announcement.print(listener.localAddress(), transport);
            listener.closeFuture().sync();
        } finally {
            loop.shutdownGracefully();
        }
    }

    static AdaptiveRecvByteBufAllocator largeReads() {
        return new AdaptiveRecvByteBufAllocator(LARGE_READ_BYTES, LARGE_READ_BYTES, 2 * LARGE_READ_BYTES);
    }

    private static String option(String[] arguments, String name) {
        int at = List.of(arguments).indexOf(name);
        return at < 0 ? "" : arguments[at + 1];
    }

    /** Netty sets TCP_NODELAY by itself; asking for it would cost each connection a second system call. */
    private static ServerBootstrap streams(
            ServerBootstrap bootstrap, NettyPipeline pipeline, Path root, @Nullable SslContext tls) {
        return bootstrap
                .childHandler(tls == null ? handlerOf(pipeline, root) : NettyTls.inFrontOf(pipeline, root, tls))
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, readsFor(pipeline));
    }

    /** Returns null to leave Netty's default. */
    private static @Nullable RecvByteBufAllocator readsFor(NettyPipeline pipeline) {
        return switch (pipeline) {
            case ECHO_SMALL -> new FixedRecvByteBufAllocator(SMALL_READ_BYTES).maxMessagesPerRead(READS_PER_TURN);
            case ECHO, WEBSOCKET, WEBSOCKET_TEXT, HTTP_ECHO -> largeReads();
            case FRAMES_LARGE, FRAMES_COMPOSITE, HTTP_UPLOAD ->
                new AdaptiveRecvByteBufAllocator(4 * LARGE_READ_BYTES, 4 * LARGE_READ_BYTES, HUGE_READ_BYTES);
            default -> null;
        };
    }

    /** A batch is one recvmmsg on epoll, and that many receives submitted together on io_uring. NIO has none. */
    private static ChannelFuture bindDatagrams(
            NettyTransport transport, EventLoopGroup loop, NettyPipeline pipeline, Path root) {
        boolean batched = pipeline != NettyPipeline.UDP_ECHO_UNBATCHED && transport != NettyTransport.NIO;
        var reads = new FixedRecvByteBufAllocator(SMALL_READ_BYTES * (batched ? DATAGRAMS_PER_BATCH : 1));
        var bootstrap = new Bootstrap()
                .group(loop)
                .channelFactory(transport.datagramChannels())
                .option(ChannelOption.RECVBUF_ALLOCATOR, reads.maxMessagesPerRead(READS_PER_TURN))
                .handler(handlerOf(pipeline, root));
        if (batched) {
            bootstrap.option(
                    transport == NettyTransport.EPOLL
                            ? EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE
                            : IoUringChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE,
                    SMALL_READ_BYTES);
        }
        return bootstrap.bind("127.0.0.1", 0);
    }

    /** A lone handler is shared by all channels, which spares each of them an initializer. */
    private static ChannelHandler handlerOf(NettyPipeline pipeline, Path root) {
        ChannelHandler[] handlers = pipeline.newHandlers(root);
        if (handlers.length == 1) {
            return handlers[0];
        }
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(pipeline.newHandlers(root));
            }
        };
    }
}
