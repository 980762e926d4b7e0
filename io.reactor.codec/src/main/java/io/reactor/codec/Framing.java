package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import org.jspecify.annotations.Nullable;

/** What the framing codecs have in common. */
final class Framing {
    static final int MAX_COPIED_BYTES = 1024;

    private Framing() {}

    /** Returns whether a body is best copied next to its header, and sure to be readable while that happens. */
    static boolean isCopied(Buffer body) {
        return body.readableBytes() <= MAX_COPIED_BYTES && body instanceof ContiguousBuffer whole && whole.isLendable();
    }

    static boolean isBody(Object message) {
        return message instanceof Buffer || message instanceof Transfer;
    }

    /** Returns the length of a buffer or a transfer. Releases a transfer that has none. */
    static long lengthOf(ReferenceCounted body) throws CodecException {
        long length = body instanceof Buffer bytes ? bytes.readableBytes() : ((Transfer) body).length();
        if (length < 0) {
            body.release();
            throw new CodecException("A stream cannot be a frame, because its length is unknown");
        }
        return length;
    }

    /** Returns the buffer to write exactly the header to, and then to give to {@link #endFrame}. */
    static Buffer beginFrame(ChannelHandlerContext ctx, int headerBytes, ReferenceCounted body) {
        int copiedBytes = body instanceof Buffer bytes && isCopied(bytes) ? bytes.readableBytes() : 0;
        return reserve(ctx, headerBytes + copiedBytes, body);
    }

    static void endFrame(
            ChannelHandlerContext ctx, Buffer header, ReferenceCounted body, @Nullable Promise<Channel> promise) {
        if (body instanceof Buffer bytes && isCopied(bytes)) {
            header.writeBytes(bytes);
            bytes.release();
            ((CodecContext) ctx).commit(header, promise);
        } else {
            ((CodecContext) ctx).commit(header, null);
            ctx.write(body, promise);
        }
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
