package io.reactor.http.internal.http2;

import static io.reactor.http.internal.http2.Frames.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.channel.spi.Multiplexer;
import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.hpack.HpackEncoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Encodes frames into blocks that become the connection's output at its next flush. No handler runs while it writes, so
 * nothing can come between the parts of a frame or of a header block.
 */
final class FrameWriter {
    private static final int MIN_BLOCK_BYTES = 256;
    private static final int MAX_BLOCK_BYTES = 64 << 10;
    private static final int MAX_FRAME_BYTES = HEADER_BYTES + MAX_PAYLOAD_BYTES;
    private static final int MAX_SHORT_FRAME_BYTES = HEADER_BYTES + Long.BYTES;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int MAX_UNREAD_CONTROL_FRAMES = 10_000;
    private static final FastThreadLocal<byte[]> SCRATCH = new FastThreadLocal<>(() -> new byte[8192]);

    final HpackEncoder hpack = new HpackEncoder();

    private final ChannelHandlerContext ctx;
    private final Multiplexer multiplexer;
    private final boolean secure;
    private final byte[] scratch = SCRATCH.get();
    private final ArrayDeque<Buffer> sealed = new ArrayDeque<>(0);
    private @Nullable Buffer open;
    private int nextBlockBytes = MIN_BLOCK_BYTES;
    private int pendingBytes;
    private int unreadControlFrames;

    /** Call it on the loop. */
    FrameWriter(ChannelHandlerContext ctx, Multiplexer multiplexer) {
        this.ctx = ctx;
        this.multiplexer = multiplexer;
        secure = ctx.channel().attributes().get(ApplicationProtocol.KEY) != null;
    }

    int pendingBytes() {
        return pendingBytes;
    }

    /** Returns whether the peer keeps causing answers that it does not read. */
    boolean isIgnored() {
        return unreadControlFrames > MAX_UNREAD_CONTROL_FRAMES;
    }

    /** The connection has room again, if only until streams fill it. */
    void noteRead() {
        unreadControlFrames = 0;
    }

    void preface() {
        room(PREFACE.length).writeBytes(PREFACE);
    }

    /** Takes identifiers and their values in turn. */
    void settings(int... pairs) {
        Buffer out = control(SETTINGS, 0, 0, pairs.length / 2 * SETTING_BYTES);
        for (int i = 0; i < pairs.length; i += 2) {
            out.writeShort(pairs[i]).writeInt(pairs[i + 1]);
        }
    }

    void settingsAck() {
        control(SETTINGS, ACK, 0, 0);
    }

    void ping(long payload, boolean isAck) {
        control(PING, isAck ? ACK : 0, 0, Long.BYTES).writeLong(payload);
    }

    void reset(int streamId, int code) {
        control(RST_STREAM, 0, streamId, Integer.BYTES).writeInt(code);
    }

    void windowUpdate(int streamId, int bytes) {
        control(WINDOW_UPDATE, 0, streamId, Integer.BYTES).writeInt(bytes);
    }

    void goAway(int lastStreamId, int code, String reason) {
        byte[] text = reason.getBytes(ISO_8859_1);
        control(GOAWAY, 0, 0, 2 * Integer.BYTES + text.length)
                .writeInt(lastStreamId)
                .writeInt(code)
                .writeBytes(text);
    }

    /**
     * Writes a head's fields, or trailers if there is no head. The frames are put together in an array, because each
     * write to a buffer has checks of its own.
     *
     * @param body if it is not empty, the payload of one frame of DATA that follows and ends the stream
     */
    void headers(int streamId, @Nullable HttpMessage head, Fields fields, boolean endsStream, byte[] body) {
        int most = 2 * HEADER_BYTES + HpackEncoder.mostBytes(head, fields) + body.length;
        byte[] frames = most <= scratch.length ? scratch : new byte[most];
        int end = hpack.encode(head, fields, secure, frames, HEADER_BYTES);
        int type = HEADERS;
        int flags = endsStream ? END_STREAM : 0;
        int start = 0;
        // The header of each further frame overwrites bytes that have been copied.
        for (; end - start > MAX_FRAME_BYTES; start += MAX_PAYLOAD_BYTES) {
            putHeader(frames, start, type, flags, streamId, MAX_PAYLOAD_BYTES);
            room(MAX_FRAME_BYTES).writeBytes(frames, start, MAX_FRAME_BYTES);
            type = CONTINUATION;
            flags = 0;
        }
        putHeader(frames, start, type, flags | END_HEADERS, streamId, end - start - HEADER_BYTES);
        if (body.length > 0) {
            putHeader(frames, end, DATA, END_STREAM, streamId, body.length);
            System.arraycopy(body, 0, frames, end + HEADER_BYTES, body.length);
            end += HEADER_BYTES + body.length;
        }
        room(end - start).writeBytes(frames, start, end - start);
    }

    void emptyEnd(int streamId) {
        frame(DATA, END_STREAM, streamId, 0, 0);
    }

    /** Reads this many bytes of the source. A full frame of native memory is not copied. */
    void data(int streamId, Buffer source, int length, boolean endsStream) {
        int flags = endsStream ? END_STREAM : 0;
        if (length < MAX_PAYLOAD_BYTES || !source.isNative()) {
            frame(DATA, flags, streamId, length, length).writeBytes(source, length);
            return;
        }
        Buffer block = frame(DATA, flags, streamId, length, 0);
        sealed.addLast(block.readSlice(block.readableBytes()));
        sealed.addLast(source.readSlice(length));
        pendingBytes += length;
    }

    /** Call it inside one of the connection's outbound calls. */
    void flush() {
        if (open != null) {
            nextBlockBytes = Math.max(open.writerIndex(), nextBlockBytes - nextBlockBytes / 4);
            seal(open);
        }
        pendingBytes = 0;
        for (Buffer next; (next = sealed.pollFirst()) != null; ) {
            ctx.write(next);
        }
    }

    void release() {
        Ownership.discard(open);
        open = null;
        sealed.forEach(Buffer::release);
        sealed.clear();
    }

    private static void putHeader(byte[] frames, int at, int type, int flags, int streamId, int length) {
        LONGS.set(frames, at, headerStart(type, flags, streamId, length));
        frames[at + Long.BYTES] = (byte) streamId;
    }

    /** Returns all of a frame's header but the last byte of the stream's number. */
    private static long headerStart(int type, int flags, int streamId, int length) {
        return (long) length << 40 | (long) type << 32 | (long) flags << 24 | streamId >>> 8;
    }

    private Buffer control(int type, int flags, int streamId, int length) {
        unreadControlFrames = ctx.channel().isWritable() ? 0 : unreadControlFrames + 1;
        return frame(type, flags, streamId, length, length);
    }

    /** Writes a frame's header, and returns a buffer with room for the bytes of it that will be copied. */
    private Buffer frame(int type, int flags, int streamId, int length, int copiedBytes) {
        return room(HEADER_BYTES + copiedBytes)
                .writeLong(headerStart(type, flags, streamId, length))
                .writeByte(streamId);
    }

    private Buffer room(int bytes) {
        if (pendingBytes == 0) {
            multiplexer.flushSoon();
        }
        pendingBytes += bytes;
        Buffer block = open;
        return block != null && block.writableBytes() >= bytes ? block : openBlock(bytes);
    }

    private Buffer openBlock(int bytes) {
        if (open != null) {
            nextBlockBytes = 2 * Math.max(open.capacity(), bytes);
            seal(open);
        }
        int size = Math.max(bytes, Math.clamp(nextBlockBytes, MIN_BLOCK_BYTES, MAX_BLOCK_BYTES));
        try {
            open = ctx.allocator().allocate(size);
        } catch (MemoryLimitException e) {
            if (bytes > MAX_SHORT_FRAME_BYTES) {
                throw e;
            }
            // Resets, windows and ends are written on the way to freeing memory, which must not be cut short.
            open = Buffer.wrap(new byte[MIN_BLOCK_BYTES]).writerIndex(0);
        }
        return open;
    }

    private void seal(Buffer block) {
        open = null;
        if (block.isReadable()) {
            sealed.addLast(block);
        } else {
            block.release();
        }
    }
}
