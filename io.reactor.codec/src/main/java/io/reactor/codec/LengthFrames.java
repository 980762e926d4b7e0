package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.codec.internal.Checks;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Frames that carry their length in a field. Reading gives one buffer for each frame.
 *
 * <p>Where exactly the length field is stripped, as in {@link #int32()}, writing a buffer puts the field back in front.
 * A {@link Transfer} of a file becomes one frame too; one of a stream is refused, as its length is unknown. With any
 * other layout, what is written is whole frames and passes unchanged.
 */
public final class LengthFrames extends Decoder {
    /** The default limit on a frame, after stripping: 16 MiB. */
    public static final int DEFAULT_MAX_FRAME_BYTES = 16 << 20;

    private final int offset;
    private final int width;
    private final boolean littleEndian;
    private final int adjustment;
    private final int strip;
    private final int maxFrameBytes;

    private LengthFrames(Builder settings) {
        offset = settings.offset;
        width = settings.width;
        littleEndian = settings.order.equals(ByteOrder.LITTLE_ENDIAN);
        adjustment = settings.adjustment;
        strip = settings.strip < 0 ? offset + width : settings.strip;
        maxFrameBytes = settings.maxFrameBytes;
    }

    /** Returns a codec for frames behind a 4-byte big-endian length that does not count itself. */
    public static LengthFrames int32() {
        return builder().build();
    }

    /** Begins with the settings of {@link #int32()}. One builder can make the codec of many channels. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
        int available = in.readableBytes();
        int header = offset + width;
        if (available < header) {
            return null;
        }
        long field = readField(in, in.readerIndex() + offset);
        long total = header + field + adjustment;
        if (field < 0 || field > 1L << 62 || total - strip > maxFrameBytes || total < Math.max(header, strip)) {
            throw badLength(field, total);
        }
        return available < total ? null : in.skipBytes(strip).readSlice((int) total - strip);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws CodecException {
        if (Framing.isBody(message) && framesWrites()) {
            var body = (ReferenceCounted) message;
            long field = fieldFor(Framing.lengthOf(body), body);
            Buffer out = Framing.beginFrame(ctx, width, body);
            writeField(out, field);
            Framing.endFrame(ctx, out, body, promise);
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
        return offset == 0 && strip == width;
    }

    /** Releases the body if it does not fit. */
    private long fieldFor(long length, ReferenceCounted body) throws CodecException {
        long field = length - adjustment;
        if (field < 0 || (width < Long.BYTES && field >> (width * Byte.SIZE) != 0)) {
            body.release();
            throw new CodecException(
                    "A frame of " + length + " bytes does not fit a length field of " + width + " bytes");
        }
        return field;
    }

    private long readField(Buffer in, int index) {
        if (width == Integer.BYTES) {
            return Integer.toUnsignedLong(littleEndian ? in.getIntLE(index) : in.getInt(index));
        }
        long field = 0;
        for (int i = 0; i < width; i++) {
            field |= (long) in.getUnsignedByte(index + i) << shiftOf(i);
        }
        return field;
    }

    private void writeField(Buffer out, long field) {
        if (width == Integer.BYTES) {
            out.writeInt(littleEndian ? Integer.reverseBytes((int) field) : (int) field);
            return;
        }
        for (int i = 0; i < width; i++) {
            out.writeByte((int) (field >>> shiftOf(i)));
        }
    }

    private int shiftOf(int byteIndex) {
        return Byte.SIZE * (littleEndian ? byteIndex : width - 1 - byteIndex);
    }

    private CodecException badLength(long field, long total) {
        if (field < 0 || field > 1L << 62) {
            return new FrameTooLongException(Long.toUnsignedString(field), maxFrameBytes);
        }
        return total - strip > maxFrameBytes
                ? new FrameTooLongException(total - strip, maxFrameBytes)
                : new CodecException("A length field of " + field + " makes a frame of " + total
                        + " bytes, which is shorter than its header of " + Math.max(offset + width, strip));
    }

    /** The layout of a frame: {@code offset} bytes, the length field, and then {@code field + adjustment} more bytes. */
    public static final class Builder {
        private static final int MAX_HEADER_BYTES = 1 << 20;

        private int offset;
        private int width = Integer.BYTES;
        private ByteOrder order = ByteOrder.BIG_ENDIAN;
        private int adjustment;
        private int strip = -1;
        private int maxFrameBytes = DEFAULT_MAX_FRAME_BYTES;

        private Builder() {}

        /** Sets how many bytes come before the length field. The default is none. */
        public Builder offset(int bytes) {
            offset = Checks.inRange("offset", bytes, 0, MAX_HEADER_BYTES);
            return this;
        }

        /** Sets the size of the length field, which is unsigned, from 1 to 8 bytes. The default is 4. */
        public Builder width(int bytes) {
            width = Checks.inRange("width", bytes, 1, Long.BYTES);
            return this;
        }

        /** Sets the byte order of the length field. The default is big-endian. */
        public Builder order(ByteOrder order) {
            this.order = Objects.requireNonNull(order, "order");
            return this;
        }

        /** Sets what to add to the field to get the bytes after it: -4, say, for a 4-byte field that counts itself. */
        public Builder adjustment(int bytes) {
            adjustment = bytes;
            return this;
        }

        /** Sets how many bytes to drop from the front of each frame. The default is all up to the end of the field. */
        public Builder strip(int bytes) {
            strip = Checks.inRange("strip", bytes, 0, MAX_HEADER_BYTES);
            return this;
        }

        /** Limits a received frame, after stripping. A longer one is refused as soon as its length is read. */
        public Builder maxFrameBytes(int bytes) {
            maxFrameBytes = Framing.checkLimit(bytes);
            return this;
        }

        /** Returns a codec for one channel. */
        public LengthFrames build() {
            return new LengthFrames(this);
        }
    }
}
