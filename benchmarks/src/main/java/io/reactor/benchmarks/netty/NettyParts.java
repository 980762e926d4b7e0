package io.reactor.benchmarks.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.ChannelMatchers;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.GlobalEventExecutor;

/** Netty's handlers for the rows of stages, groups and proxies. */
public final class NettyParts {

    private static final String ORIGIN_PROPERTY = "bench.origin.port";

    private NettyParts() {}

    public static String originFlag(int port) {
        return "-D" + ORIGIN_PROPERTY + "=" + port;
    }

    /** Puts the replying handler on an executor, in its own place. */
    static final class Staging extends ChannelInboundHandlerAdapter {
        private static final EventExecutor WORKER = new DefaultEventExecutor();

        @Override
        @SuppressWarnings("deprecation") // It is Netty's only way to run a handler on another executor.
        public void handlerAdded(ChannelHandlerContext ctx) {
            ctx.pipeline().addLast(WORKER, new NettyPipeline.Reply()).remove(this);
        }
    }

    /** Writes to the group without promises, and flushes it once for a batch of reads. */
    static final class Broadcast extends ChannelInboundHandlerAdapter {
        private static final ChannelGroup GROUP = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);

        private boolean unflushed;

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            GROUP.add(ctx.channel());
            ctx.writeAndFlush(ctx.alloc().ioBuffer(1).writeByte(0), ctx.voidPromise());
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            unflushed = true;
            GROUP.write(message, ChannelMatchers.all(), true);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            if (unflushed) {
                unflushed = false;
                GROUP.flush();
            }
        }
    }

    /** Connects to the origin on the accepted channel's loop, and then relays both ways. */
    @ChannelHandler.Sharable
    static final class Proxy extends ChannelInboundHandlerAdapter {
        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            Channel inbound = ctx.channel();
            inbound.config().setAutoRead(false).setRecvByteBufAllocator(NettyServer.largeReads());
            ChannelFuture connecting = NettyTransport.chosen()
                    .connector(inbound.eventLoop())
                    .option(ChannelOption.RECVBUF_ALLOCATOR, NettyServer.largeReads())
                    .handler(new Relay(inbound))
                    .connect("127.0.0.1", Integer.getInteger(ORIGIN_PROPERTY));
            ctx.pipeline().replace(this, "relay", new Relay(connecting.channel()));
            connecting.addListener(result -> {
                if (result.isSuccess()) {
                    inbound.config().setAutoRead(true);
                } else {
                    inbound.close();
                }
            });
        }
    }

    private static final class Relay extends ChannelInboundHandlerAdapter {
        private final Channel other;

        Relay(Channel other) {
            this.other = other;
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object bytes) {
            other.write(bytes, other.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            if (other.isActive()) {
                other.flush();
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext ctx) {
            other.config().setAutoRead(ctx.channel().isWritable());
        }

        @Override
        public void channelInactive(ChannelHandlerContext ctx) {
            other.close();
        }
    }
}
