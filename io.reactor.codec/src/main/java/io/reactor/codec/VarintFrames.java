package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import org.jspecify.annotations.Nullable;

/**
 * Frames behind a length in protobuf's varint form, as {@code writeDelimitedTo} writes them and
 * {@code parseDelimitedFrom} reads them. Reading gives one buffer for each frame. Writing a buffer, or a
 * {@link Transfer} of a file, puts its length in front.
 *
 * @see Protobuf
 */
public final class VarintFrames extends Decoder {
    private static final int MAX_PREFIX_BYTES = 5;
    private static final int DIGIT_BITS = 7;
    private static final int MORE_FOLLOWS = 0x80;

    private final int maxFrameBytes;
    // For Protobuf.delimited, which is faster for making no buffer between a frame and its message.
    private final @Nullable ProtobufFrames<?> format;

    VarintFrames(int maxFrameBytes, @Nullable ProtobufFrames<?> format) {
        this.format = format;
        this.maxFrameBytes = Framing.checkLimit(maxFrameBytes);
    }

    /** Returns a codec for one channel, with a limit of {@link LengthFrames#DEFAULT_MAX_FRAME_BYTES}. */
    public static VarintFrames create() {
        return create(LengthFrames.DEFAULT_MAX_FRAME_BYTES);
    }

    /** Returns a codec for one channel, which refuses a longer frame as soon as it has read the length. */
    public static VarintFrames create(int maxFrameBytes) {
        return new VarintFrames(maxFrameBytes, null);
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
        int available = in.readableBytes();
        long length = 0;
        int prefix = 0;
        int digit;
        do {
            if (prefix == MAX_PREFIX_BYTES) {
                throw new CodecException("A varint length runs past " + MAX_PREFIX_BYTES + " bytes");
            }
            if (prefix == available) {
                return null;
            }
            digit = in.getUnsignedByte(in.readerIndex() + prefix);
            length |= (long) (digit & ~MORE_FOLLOWS) << (DIGIT_BITS * prefix++);
        } while (digit >= MORE_FOLLOWS);
        if (length > maxFrameBytes) {
            throw new FrameTooLongException(length, maxFrameBytes);
        }
        return available - prefix < length ? null : readBody(ctx, in.skipBytes(prefix), (int) length);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws CodecException {
        if (Framing.isBody(message)) {
            writeFrame(ctx, (ReferenceCounted) message, promise);
        } else if (format != null && format.serializes(message)) {
            byte[] body = format.serialize(message);
            Buffer out = ((CodecContext) ctx).reserve(prefixBytes(body.length) + body.length);
            ((CodecContext) ctx).commit(writePrefix(out, body.length).writeBytes(body), promise);
        } else {
            ctx.write(message, promise);
        }
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return true;
    }

    @Override
    public boolean framesWrites() {
        return true;
    }

    private @Nullable Object readBody(ChannelHandlerContext ctx, Buffer in, int length) {
        try {
            return format == null ? in.readSlice(length) : format.parse(in, length);
        } catch (CodecException e) {
            // The framing is intact, so the stream can go on.
            ctx.fireExceptionCaught(e);
            return null;
        }
    }

    private static void writeFrame(ChannelHandlerContext ctx, ReferenceCounted body, @Nullable Promise<Channel> promise)
            throws CodecException {
        long length = Framing.lengthOf(body);
        if (length > Integer.MAX_VALUE) {
            body.release();
            throw new CodecException("A frame of " + length + " bytes does not fit protobuf's 31-bit length");
        }
        Buffer out = Framing.beginFrame(ctx, prefixBytes((int) length), body);
        Framing.endFrame(ctx, writePrefix(out, (int) length), body, promise);
    }

    private static Buffer writePrefix(Buffer out, int length) {
        int left = length;
        for (; left >= MORE_FOLLOWS; left >>>= DIGIT_BITS) {
            out.writeByte(left | MORE_FOLLOWS);
        }
        return out.writeByte(left);
    }

    private static int prefixBytes(int length) {
        return length < MORE_FOLLOWS
                ? 1
                : Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(length), DIGIT_BITS);
    }
}
