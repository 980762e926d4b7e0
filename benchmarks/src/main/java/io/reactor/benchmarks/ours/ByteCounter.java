package io.reactor.benchmarks.ours;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/** Counts what passes in both directions. */
final class ByteCounter extends ChannelHandler {
    long bytes;

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        bytes += ((Buffer) message).readableBytes();
        ctx.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        bytes += ((Buffer) message).readableBytes();
        ctx.write(message, promise);
    }
}
