package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import org.jspecify.annotations.Nullable;

/** Stands behind a framing codec, and turns each frame into a message and back. Other messages pass through. */
abstract class FrameConverter extends ChannelHandler {
    /** Makes a message of the frame, which has this many bytes and stays the caller's. */
    abstract Object parse(Buffer frame, int length) throws CodecException;

    abstract boolean serializes(Object message);

    abstract byte[] serialize(Object message) throws CodecException;

    @Override
    public final boolean isSharable() {
        return true;
    }

    @Override
    public final void channelRead(ChannelHandlerContext ctx, Object message) throws CodecException {
        ctx.fireChannelRead(message instanceof Buffer frame ? parseAndRelease(frame) : message);
    }

    @Override
    public final boolean passesTransfer(Transfer transfer) {
        return true;
    }

    @Override
    public final void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws CodecException {
        if (!serializes(message)) {
            ctx.write(message, promise);
            return;
        }
        byte[] frame = serialize(message);
        if (((CodecContext) ctx).nextWriter() instanceof DelimitedFrames framing && framing.takesArray(frame)) {
            ctx.write(new DelimitedFrames.CheckedFrame(frame), promise);
        } else {
            ctx.write(ctx.allocator().copyOf(frame), promise);
        }
    }

    private Object parseAndRelease(Buffer frame) throws CodecException {
        try (frame) {
            return parse(frame, frame.readableBytes());
        }
    }
}
