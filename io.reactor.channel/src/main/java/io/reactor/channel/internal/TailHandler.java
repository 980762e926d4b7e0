package io.reactor.channel.internal;

import io.reactor.base.internal.Ownership;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;

/** Where inbound events end when no handler took them. */
final class TailHandler extends ChannelHandler {
    static final TailHandler INSTANCE = new TailHandler();

    private TailHandler() {}

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        DefaultChannel channel = ((HandlerContext) ctx).channel();
        channel.pipeline.noteUntaken(message);
        channel.pipeline.unhandled.message(channel, message);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        Ownership.discard(event);
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        DefaultChannel channel = ((HandlerContext) ctx).channel();
        channel.close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        DefaultChannel channel = ((HandlerContext) ctx).channel();
        channel.pipeline.unhandled.error(channel, cause);
        closeAfter(channel, cause);
    }

    static void closeAfter(DefaultChannel channel, Throwable cause) {
        // After a failed send the rest of the input is still due, and its end closes the channel.
        if (!channel.kind.survivesErrors() && channel.isOpen() && cause != channel.output.sendFailure()) {
            if (channel.lifecycle.closeCause == null) {
                channel.lifecycle.closeCause = cause;
            }
            channel.close();
        }
    }

    @Override
    public void channelRegistered(ChannelHandlerContext ctx) {}

    @Override
    public void channelActive(ChannelHandlerContext ctx) {}

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {}

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {}

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {}

    @Override
    public void channelUnregistered(ChannelHandlerContext ctx) {}
}
