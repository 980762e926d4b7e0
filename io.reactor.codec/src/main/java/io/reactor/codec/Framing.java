package io.reactor.codec;

import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;

/** What the framing codecs have in common. */
final class Framing {
    private static final int MAX_COPIED_BYTES = 1024;

    private Framing() {}

    /** Returns whether a body is best copied next to its header, and sure to be readable while that happens. */
    static boolean isCopied(Buffer body) {
        return body.readableBytes() <= MAX_COPIED_BYTES && body instanceof ContiguousBuffer whole && whole.isLendable();
    }

    /** Releases the body if no room can be had. */
    static Buffer reserve(ChannelHandlerContext ctx, int bytes, ReferenceCounted body) {
        try {
            return ((CodecContext) ctx).reserve(bytes);
        } catch (Throwable e) {
            body.release();
            throw e;
        }
    }

    static int checkLimit(int maxFrameBytes) {
        if (maxFrameBytes < 1 || maxFrameBytes > 1 << 30) {
            throw new IllegalArgumentException("The frame limit must be from 1 byte to 1 GiB: " + maxFrameBytes);
        }
        return maxFrameBytes;
    }
}
