package io.reactor.http.internal.http2;

import static io.reactor.http.internal.http2.Frames.*;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.base.internal.Nanos;
import io.reactor.buffer.Buffer;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.hpack.HpackDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts input into frames, checks their form, and tells the connection. The payload of DATA is passed on as it arrives. */
final class FrameReader {
    private static final int PRIORITY_BYTES = 5;
    private static final int MAX_SETTINGS_IN_A_FRAME = 32;
    /** A slice pins its whole block while its stream waits, though most of that may have been for other streams. */
    private static final int MIN_SLICE_BYTES = 4096;

    private static final FastThreadLocal<byte[]> SCRATCH = new FastThreadLocal<>(() -> new byte[MAX_PAYLOAD_BYTES]);

    private final Http2Connection connection;
    private final FloodGuard guard;
    private final int maxBlockBytes;
    private final HpackDecoder hpack = new HpackDecoder();
    private final HeaderList list;
    private final byte[] scratch = SCRATCH.get();
    private boolean needsPreface;
    private boolean needsSettings = true;

    // The frame that is being read, or the HEADERS frame that it continues.
    private int streamId;
    private boolean endsStream;
    private boolean dependsOnItself;

    private int dataBytesLeft;
    private int paddingBytesLeft;
    private byte @Nullable [] unfinishedBlock;
    private int blockBytes;
    private long blockStartNanos = Nanos.FOREVER;

    FrameReader(Http2Connection connection, FloodGuard guard, Limits limits, boolean needsPreface) {
        this.connection = connection;
        this.guard = guard;
        this.needsPreface = needsPreface;
        maxBlockBytes = HeaderList.EXCESS_FACTOR * limits.maxHeadBytes();
        list = new HeaderList(limits);
    }

    int unfinishedBlockBytes() {
        return unfinishedBlock == null ? 0 : unfinishedBlock.length;
    }

    int tableHeapBytes() {
        return hpack.heapBytes();
    }

    /** Returns when the header block that holds up the connection began, or {@link Nanos#FOREVER}. */
    long blockStartNanos() {
        return blockStartNanos;
    }

    /** Reads one frame, or a piece of DATA, or nothing if more input is needed. */
    void read(Buffer in) throws Http2Error {
        if (dataBytesLeft > 0) {
            readData(in);
        } else if (paddingBytesLeft > 0) {
            int skipped = Math.min(paddingBytesLeft, in.readableBytes());
            in.skipBytes(skipped);
            paddingBytesLeft -= skipped;
        } else if (needsPreface) {
            readPreface(in);
        } else if (in.readableBytes() >= HEADER_BYTES) {
            readFrame(in);
        }
    }

    private void readPreface(Buffer in) throws Http2Error {
        if (!agreesWithPreface(in)) {
            throw Http2Error.protocol("The connection does not begin with the preface of HTTP/2");
        }
        if (in.readableBytes() >= PREFACE.length) {
            in.skipBytes(PREFACE.length);
            needsPreface = false;
        }
    }

    private void readFrame(Buffer in) throws Http2Error {
        int start = in.readerIndex();
        long header = in.getLong(start);
        int length = (int) (header >>> 40);
        int type = (int) (header >>> 32) & 0xff;
        int flags = (int) (header >>> 24) & 0xff;
        int id = in.getInt(start + 5) & Integer.MAX_VALUE;
        checkPlace(type, flags, id);
        if (length > MAX_PAYLOAD_BYTES) {
            throw wrongSize("A frame", length);
        }
        int needed = type != DATA ? length : Math.min(length, (flags & PADDED) != 0 ? 1 : 0);
        if (in.readableBytes() < HEADER_BYTES + needed) {
            if (type == HEADERS) {
                noteUnfinishedBlock();
            }
            return;
        }
        in.skipBytes(HEADER_BYTES);
        switch (type) {
            case DATA -> beginData(in, length, flags, id);
            case HEADERS -> readHeaders(in, length, flags, id);
            case CONTINUATION -> {
                guard.idleFrame("CONTINUATION");
                readFragment(in, length, flags);
            }
            default -> {
                readControl(in, length, type, flags, id);
                in.readerIndex(start + HEADER_BYTES + length);
            }
        }
    }

    private void checkPlace(int type, int flags, int id) throws Http2Error {
        if (needsSettings && (type != SETTINGS || (flags & ACK) != 0)) {
            throw Http2Error.protocol("The peer's first frame is not SETTINGS. It may not speak HTTP/2.");
        }
        if (unfinishedBlock != null ? type != CONTINUATION || id != streamId : type == CONTINUATION) {
            throw Http2Error.protocol("A header block is interrupted, or CONTINUATION continues none");
        }
        boolean wrongId = switch (type) {
            case DATA, HEADERS, PRIORITY, RST_STREAM -> id == 0;
            case SETTINGS, PING, GOAWAY -> id != 0;
            default -> false;
        };
        if (wrongId) {
            throw Http2Error.protocol("A frame of type " + type + " cannot be on stream " + id);
        }
    }

    private void beginData(Buffer in, int length, int flags, int id) throws Http2Error {
        streamId = id;
        endsStream = (flags & END_STREAM) != 0;
        int padLengthBytes = (flags & PADDED) != 0 ? 1 : 0;
        paddingBytesLeft = readPadLength(in, length, flags, 0);
        dataBytesLeft = length - padLengthBytes - paddingBytesLeft;
        connection.frames.dataBegan(id, dataBytesLeft, length - dataBytesLeft, endsStream);
        if (dataBytesLeft == 0) {
            connection.frames.dataArrived(id, null, endsStream);
        }
    }

    private void readData(Buffer in) throws Http2Error {
        int length = Math.min(dataBytesLeft, in.readableBytes());
        dataBytesLeft -= length;
        Buffer piece = length < MIN_SLICE_BYTES
                ? connection.ctx.allocator().allocate(length).writeBytes(in, length)
                : in.readSlice(length);
        connection.frames.dataArrived(streamId, piece, endsStream && dataBytesLeft == 0);
    }

    private void readHeaders(Buffer in, int length, int flags, int id) throws Http2Error {
        streamId = id;
        endsStream = (flags & END_STREAM) != 0;
        int end = in.readerIndex() + length;
        boolean hasPriority = (flags & HAS_PRIORITY) != 0;
        int padding = readPadLength(in, length, flags, hasPriority ? PRIORITY_BYTES : 0);
        dependsOnItself = hasPriority && readDependency(in) == id;
        readFragment(in, end - padding - in.readerIndex(), flags);
        paddingBytesLeft = padding;
    }

    private static int readPadLength(Buffer in, int length, int flags, int otherBytes) throws Http2Error {
        int fixedBytes = otherBytes + ((flags & PADDED) != 0 ? 1 : 0);
        if (length < fixedBytes) {
            throw wrongSize("A frame with these flags", length);
        }
        int padding = (flags & PADDED) != 0 ? in.readUnsignedByte() : 0;
        if (padding > length - fixedBytes) {
            throw Http2Error.protocol("A frame's padding is longer than the frame");
        }
        return padding;
    }

    private static int readDependency(Buffer in) {
        int id = in.readInt() & Integer.MAX_VALUE;
        in.skipBytes(1);
        return id;
    }

    private void readFragment(Buffer in, int length, int flags) throws Http2Error {
        boolean isLast = (flags & END_HEADERS) != 0;
        int total = blockBytes + length;
        if (total > maxBlockBytes) {
            throw Http2Error.excess("A header block is longer than " + maxBlockBytes + " bytes");
        }
        byte[] block = unfinishedBlock;
        if (block == null) {
            block = isLast ? scratch : new byte[length];
        } else if (total > block.length) {
            block = Arrays.copyOf(block, Math.min(2 * total, maxBlockBytes));
        }
        in.readBytes(block, blockBytes, length);
        if (!isLast) {
            unfinishedBlock = block;
            blockBytes = total;
            noteUnfinishedBlock();
            return;
        }
        unfinishedBlock = null;
        blockBytes = 0;
        blockStartNanos = Nanos.FOREVER;
        hpack.decode(block, total, list);
        if (dependsOnItself) {
            list.reject("A stream depends on itself");
        }
        connection.frames.headersArrived(streamId, list, endsStream);
        // Now rather than before the next block, or an idle connection would keep the fields.
        list.clear();
    }

    private void noteUnfinishedBlock() {
        blockStartNanos = Math.min(blockStartNanos, connection.loop.turnStartNanos());
    }

    private void readControl(Buffer in, int length, int type, int flags, int id) throws Http2Error {
        switch (type) {
            case PRIORITY -> {
                checkSize("PRIORITY", length, length == PRIORITY_BYTES);
                guard.idleFrame("PRIORITY");
                if (readDependency(in) == id) {
                    throw Http2Error.protocol("A stream depends on itself");
                }
            }
            case RST_STREAM -> {
                checkSize("RST_STREAM", length, length == Integer.BYTES);
                connection.frames.resetArrived(id, in.readInt());
            }
            case SETTINGS -> readSettings(in, length, (flags & ACK) != 0);
            case PUSH_PROMISE -> throw Http2Error.protocol("Server push is not allowed");
            case PING -> {
                checkSize("PING", length, length == Long.BYTES);
                guard.idleFrame("PING");
                connection.pingArrived(in.readLong(), (flags & ACK) != 0);
            }
            case GOAWAY -> {
                checkSize("GOAWAY", length, length >= 2 * Integer.BYTES);
                guard.idleFrame("GOAWAY");
                connection.goAwayArrived(in.readInt() & Integer.MAX_VALUE, in.readInt());
            }
            case WINDOW_UPDATE -> {
                checkSize("WINDOW_UPDATE", length, length == Integer.BYTES);
                guard.windowUpdate();
                connection.frames.windowUpdateArrived(id, in.readInt() & Integer.MAX_VALUE);
            }
            default -> guard.idleFrame("of an unknown type");
        }
    }

    private void readSettings(Buffer in, int length, boolean isAck) throws Http2Error {
        checkSize("SETTINGS", length, isAck ? length == 0 : length % SETTING_BYTES == 0);
        guard.idleFrame("SETTINGS");
        if (length > MAX_SETTINGS_IN_A_FRAME * SETTING_BYTES) {
            throw Http2Error.excess("A frame has more than " + MAX_SETTINGS_IN_A_FRAME + " settings");
        }
        if (!isAck) {
            needsSettings = false;
            for (int left = length; left > 0; left -= SETTING_BYTES) {
                connection.settingArrived(in.readUnsignedShort(), in.readUnsignedInt());
            }
            connection.settingsEnded();
        }
    }

    private static void checkSize(String kind, int length, boolean isRight) throws Http2Error {
        if (!isRight) {
            throw wrongSize(kind, length);
        }
    }

    private static Http2Error wrongSize(String what, int length) {
        return new Http2Error(Http2Error.FRAME_SIZE_ERROR, what + " cannot have " + length + " bytes");
    }
}
