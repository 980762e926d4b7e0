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
import io.reactor.http.internal.Syntax;
import io.reactor.http.internal.hpack.HpackEncoder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Encodes frames into blocks that become the connection's output at its next flush. No handler runs while it writes, so
 * nothing can come between the parts of a frame or of a header block.
 */
final class FrameWriter {
    private static final int MIN_BLOCK_BYTES = 256;
    private static final int MAX_BLOCK_BYTES = 64 << 10;
    private static final int MAX_SHORT_FRAME_BYTES = HEADER_BYTES + Long.BYTES;
    private static final int MAX_COPIED_BY_WORDS_BYTES = 32;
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

    /** Writes a head's fields, or trailers if there is no head. */
    void headers(int streamId, @Nullable HttpMessage head, Fields fields, boolean endsStream) {
        int most = HpackEncoder.mostBytes(head, fields);
        byte[] block = most <= scratch.length ? scratch : new byte[most];
        int total = hpack.encode(head, fields, secure, block);
        int at = 0;
        do {
            int length = Math.min(total - at, MAX_PAYLOAD_BYTES);
            int flags = (at == 0 && endsStream ? END_STREAM : 0) | (at + length == total ? END_HEADERS : 0);
            copy(block, at, length, frame(at == 0 ? HEADERS : CONTINUATION, flags, streamId, length, length));
            at += length;
        } while (at < total);
    }

    void lastData(int streamId, byte[] bytes) {
        copy(bytes, 0, bytes.length, frame(DATA, END_STREAM, streamId, bytes.length, bytes.length));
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

    /** For a few words, the JDK's copy to native memory costs more to set up than to do. */
    private static void copy(byte[] bytes, int from, int length, Buffer out) {
        if (length < Long.BYTES || length > MAX_COPIED_BY_WORDS_BYTES) {
            out.writeBytes(bytes, from, length);
            return;
        }
        int last = from + length - Long.BYTES;
        int at = from;
        for (; at < last; at += Long.BYTES) {
            out.writeLongLE(Syntax.wordAt(bytes, at));
        }
        out.writerIndex(out.writerIndex() - (at - last)).writeLongLE(Syntax.wordAt(bytes, last));
    }

    private Buffer control(int type, int flags, int streamId, int length) {
        unreadControlFrames = ctx.channel().isWritable() ? 0 : unreadControlFrames + 1;
        return frame(type, flags, streamId, length, length);
    }

    /** Writes a frame's header, and returns a buffer with room for the bytes of it that will be copied. */
    private Buffer frame(int type, int flags, int streamId, int length, int copiedBytes) {
        return room(HEADER_BYTES + copiedBytes)
                .writeLong((long) length << 40 | (long) type << 32 | (long) flags << 24 | streamId >>> 8)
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
