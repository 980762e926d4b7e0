package io.reactor.codec;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/** Frames that all have one size. Reading gives one buffer for each; written buffers pass unchanged. */
public final class FixedFrames extends Decoder {
    private final int frameBytes;

    private FixedFrames(int frameBytes) {
        this.frameBytes = Framing.checkLimit(frameBytes);
    }

    /** Returns a decoder for frames of this many bytes. */
    public static FixedFrames of(int frameBytes) {
        return new FixedFrames(frameBytes);
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
        return in.readableBytes() < frameBytes ? null : in.readSlice(frameBytes);
    }
}
