package io.reactor.http.websocket;

import static io.reactor.http.websocket.Frames.BINARY;
import static io.reactor.http.websocket.Frames.COMPRESSED;
import static io.reactor.http.websocket.Frames.CONTINUATION;
import static io.reactor.http.websocket.Frames.FINAL;
import static io.reactor.http.websocket.Frames.LENGTH_IN_EIGHT_BYTES;
import static io.reactor.http.websocket.Frames.LENGTH_IN_TWO_BYTES;
import static io.reactor.http.websocket.Frames.MASKED;
import static io.reactor.http.websocket.Frames.TEXT;
import static io.reactor.http.websocket.Frames.headerBytes;
import static io.reactor.http.websocket.Frames.lengthCode;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Makes frames: compressed if that was agreed, masked by a client, and with fragments in a legal order. */
final class FrameWriter {
    private static final int MAX_COPIED_BYTES = 1024;

    private final boolean masks;
    private final @Nullable MessageDeflater deflater;
    private boolean inMessage;
    private boolean inText;

    FrameWriter(boolean masks, @Nullable MessageDeflater deflater) {
        this.masks = masks;
        this.deflater = deflater;
    }

    /** Returns whether a message lacks its last fragment. */
    boolean isInMessage() {
        return inMessage;
    }

    /** Takes the message. Only for use inside a handler's {@code write}, as a frame may go out in two parts. */
    void write(ChannelHandlerContext ctx, WebSocketMessage message, @Nullable Promise<Channel> promise) {
        try (message) {
            checkOrder(message);
            int flags = (message.isLast() ? FINAL : 0) | (inMessage ? CONTINUATION : message.isText() ? TEXT : BINARY);
            if (deflater == null) {
                writeFrame((CodecContext) ctx, flags, message.content(), promise);
            } else {
                try (Buffer deflated = deflater.deflate(message.content(), message.isLast(), ctx.allocator())) {
                    writeFrame((CodecContext) ctx, inMessage ? flags : flags | COMPRESSED, deflated, promise);
                }
            }
            inMessage = !message.isLast();
            inText = message.isText();
        }
    }

    /** Returns a whole control frame, which is safe to write at any time. */
    Buffer control(int opcode, ByteBuffer payload, BufferAllocator allocator) {
        try (Buffer bytes = Buffer.wrap(payload)) {
            Buffer out = allocator.allocate(frameBytes(bytes.readableBytes()));
            encode(out, FINAL | opcode, bytes);
            return out;
        }
    }

    void close() {
        if (deflater != null) {
            deflater.close();
        }
    }

    private void checkOrder(WebSocketMessage message) {
        if (message.isFirst() == inMessage) {
            throw new IllegalStateException(
                    inMessage
                            ? "A message cannot begin before the last fragment of the one before it"
                            : "A message must begin with its first fragment");
        }
        if (inMessage && message.isText() != inText) {
            throw new IllegalStateException("The fragments of a message must be all text or all binary");
        }
    }

    /** Leaves the payload's handle with the caller. */
    private void writeFrame(CodecContext ctx, int flags, Buffer payload, @Nullable Promise<Channel> promise) {
        int length = payload.readableBytes();
        if (length <= MAX_COPIED_BYTES && isSureToBeReadable(payload)) {
            Buffer out = ctx.reserve(frameBytes(length));
            encode(out, flags, payload);
            ctx.commit(out, promise);
        } else if (masks) {
            // Others may see the payload, so it is masked in a copy.
            try (Buffer out = ctx.allocator().allocate(frameBytes(length))) {
                encode(out, flags, payload);
                ctx.write(out.share(), promise);
            }
        } else {
            Buffer header = ctx.reserve(headerBytes(lengthCode(length), false));
            encodeLength(header, flags, length);
            ctx.commit(header, null);
            ctx.write(payload.readSlice(length), promise);
        }
    }

    /** Wrapped native memory can be closed by its owner, and nothing may fail in the middle of a reservation. */
    private static boolean isSureToBeReadable(Buffer payload) {
        return payload instanceof ContiguousBuffer whole && (whole.isLendable() || !whole.isNative());
    }

    private int frameBytes(int length) {
        return Math.addExact(headerBytes(lengthCode(length), masks), length);
    }

    private void encode(Buffer out, int flags, Buffer payload) {
        int length = payload.readableBytes();
        encodeLength(out, flags, length);
        if (masks) {
            int key = Masks.nextKey();
            out.writeInt(key).writeBytes(payload);
            Masks.apply(((ContiguousBuffer) out).readableSegment(), out.readableBytes() - length, length, key);
        } else {
            out.writeBytes(payload);
        }
    }

    private void encodeLength(Buffer out, int flags, int length) {
        int lengthCode = lengthCode(length);
        out.writeShort(flags << Byte.SIZE | (masks ? MASKED : 0) | lengthCode);
        if (lengthCode == LENGTH_IN_TWO_BYTES) {
            out.writeShort(length);
        } else if (lengthCode == LENGTH_IN_EIGHT_BYTES) {
            out.writeLong(length);
        }
    }
}
