package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import org.jspecify.annotations.Nullable;

/**
 * Frames that end in a delimiter. Reading gives one buffer for each frame, without its delimiter; where several match,
 * the earliest wins, and then the longest. Input that ends in mid-frame is an error. A frame does not wait to see
 * whether its delimiter grows, as CR may into CRLF; if the codec is removed just then, the delimiter is handed on too.
 *
 * <p>Writing a buffer appends the first delimiter. A buffer that would be read back as anything but that one frame is
 * refused, so that text from a user cannot smuggle in a second frame. A {@link Transfer} is refused too, since it
 * cannot be checked before it is sent.
 */
public final class DelimitedFrames extends Decoder {
    /** The default limit on a line: 64 KiB. */
    public static final int DEFAULT_MAX_LINE_BYTES = 64 << 10;

    private static final byte[] LF = {'\n'};
    private static final byte[] CRLF = {'\r', '\n'};

    private final Delimiters delimiters;
    private final int maxFrameBytes;
    // How much of the unread input is known to start no delimiter.
    private int searchedBytes;
    // A frame went out as soon as it was certain, while its delimiter could still turn out longer.
    private boolean atDelimiter;

    private DelimitedFrames(int maxFrameBytes, byte[]... delimiters) {
        this.maxFrameBytes = Framing.checkLimit(maxFrameBytes);
        this.delimiters = new Delimiters(delimiters);
    }

    /** Returns a codec for lines that end in LF or CRLF. It writes LF. */
    public static DelimitedFrames lines() {
        return lines(DEFAULT_MAX_LINE_BYTES);
    }

    /** As {@link #lines()}, with another limit on a received line. */
    public static DelimitedFrames lines(int maxLineBytes) {
        return new DelimitedFrames(maxLineBytes, LF, CRLF);
    }

    /** Returns a codec for frames of up to this size that end in any of the delimiters. */
    public static DelimitedFrames of(int maxFrameBytes, byte[]... delimiters) {
        return new DelimitedFrames(maxFrameBytes, delimiters);
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
        return next(in, false);
    }

    @Override
    protected @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) throws Exception {
        Buffer frame = next(in, true);
        return frame != null ? frame : super.decodeLast(ctx, in);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws CodecException {
        if (message instanceof CheckedFrame frame) {
            Buffer out = ((CodecContext) ctx).reserve(frame.bytes.length + delimiters.written.length);
            ((CodecContext) ctx).commit(delimiters.appendTo(out.writeBytes(frame.bytes)), promise);
            return;
        }
        if (message instanceof Transfer transfer) {
            transfer.release();
            throw new CodecException(transfer + " cannot be a delimited frame, because it may contain the delimiter");
        }
        if (!(message instanceof Buffer body)) {
            ctx.write(message, promise);
            return;
        }
        int length = body.readableBytes();
        if (delimiters.wouldSplit(body)) {
            body.release();
            throw new CodecException("A frame to be written contains a delimiter, or starts or ends with part of one");
        }
        boolean copied = Framing.isCopied(body);
        if (!copied) {
            ctx.write(body, null);
        }
        int bytes = (copied ? length : 0) + delimiters.written.length;
        Buffer out = copied ? Framing.reserve(ctx, bytes, body) : ((CodecContext) ctx).reserve(bytes);
        if (copied) {
            out.writeBytes(body, length);
            body.release();
        }
        ((CodecContext) ctx).commit(delimiters.appendTo(out), promise);
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return true;
    }

    @Override
    public boolean framesWrites() {
        return true;
    }

    /** Returns whether this frame may be written as a {@link CheckedFrame}. */
    boolean takesArray(byte[] frame) {
        return frame.length <= Framing.MAX_COPIED_BYTES && delimiters.surelyLeaveWhole(frame);
    }

    private @Nullable Buffer next(Buffer in, boolean ended) throws CodecException {
        if (atDelimiter) {
            if (!ended && delimiters.mayGrowAt(in, in.readerIndex())) {
                return null;
            }
            in.skipBytes(delimiters.longestAt(in, in.readerIndex()));
            atDelimiter = false;
        }
        int start = in.readerIndex();
        int end = (int) Math.min(in.writerIndex(), start + (maxFrameBytes + 1L));
        int at = start + searchedBytes;
        for (; (at = delimiters.nextCandidate(in, at, end)) < end; at++) {
            int matched = delimiters.longestAt(in, at);
            boolean undecided = !ended && delimiters.mayGrowAt(in, at);
            if (matched > 0) {
                searchedBytes = 0;
                atDelimiter = undecided;
                Buffer frame = in.readSlice(at - start);
                in.skipBytes(undecided ? 0 : matched);
                return frame;
            }
            if (undecided) {
                break;
            }
        }
        searchedBytes = at - start;
        if (searchedBytes > maxFrameBytes) {
            throw new FrameTooLongException("at least " + searchedBytes, maxFrameBytes);
        }
        return null;
    }

    /** A small frame with no part of a delimiter in it, which the codec behind this one need not copy to a buffer. */
    static final class CheckedFrame {
        private final byte[] bytes;

        CheckedFrame(byte[] bytes) {
            this.bytes = bytes;
        }
    }
}
