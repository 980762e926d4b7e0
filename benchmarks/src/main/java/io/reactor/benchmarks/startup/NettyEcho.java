package io.reactor.benchmarks.startup;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetAddress;

/** Netty's smallest echo server. Its arguments are the port, and {@code EPOLL} or {@code NIO}. */
@ChannelHandler.Sharable
final class NettyEcho extends ChannelInboundHandlerAdapter {
    private NettyEcho() {}

    static void main(String[] arguments) throws InterruptedException {
        var bootstrap = new ServerBootstrap().childHandler(new NettyEcho());
        if (arguments[1].equals("EPOLL")) {
            bootstrap.group(new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()));
            bootstrap.channel(EpollServerSocketChannel.class);
        } else {
            bootstrap.group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()));
            bootstrap.channel(NioServerSocketChannel.class);
        }
        bootstrap
                .bind(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]))
                .sync();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object bytes) {
        ctx.writeAndFlush(bytes, ctx.voidPromise());
    }
}
