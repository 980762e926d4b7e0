package io.reactor.http.websocket;

import static io.reactor.http.websocket.Frames.BINARY;
import static io.reactor.http.websocket.Frames.CLOSE;
import static io.reactor.http.websocket.Frames.COMPRESSED;
import static io.reactor.http.websocket.Frames.CONTINUATION;
import static io.reactor.http.websocket.Frames.FINAL;
import static io.reactor.http.websocket.Frames.LENGTH;
import static io.reactor.http.websocket.Frames.LENGTH_IN_TWO_BYTES;
import static io.reactor.http.websocket.Frames.MASKED;
import static io.reactor.http.websocket.Frames.MAX_CONTROL_BYTES;
import static io.reactor.http.websocket.Frames.OPCODE;
import static io.reactor.http.websocket.Frames.PING;
import static io.reactor.http.websocket.Frames.PONG;
import static io.reactor.http.websocket.Frames.RESERVED;
import static io.reactor.http.websocket.Frames.TEXT;
import static io.reactor.http.websocket.Frames.headerBytes;
import static io.reactor.http.websocket.Frames.lengthCode;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.Decoder;
import org.jspecify.annotations.Nullable;

/** Checks and unmasks frames. Control frames go to the session, and the others, as they arrive, to the assembler. */
final class FrameReader extends Decoder {
    private final Session session;
    private final MessageAssembler assembler;
    private final boolean expectsMasks;
    private boolean inMessage;
    private boolean frameIsFinal;
    private long missingBytes;
    private int key;

    FrameReader(Session session, MessageAssembler assembler, boolean expectsMasks) {
        this.session = session;
        this.assembler = assembler;
        this.expectsMasks = expectsMasks;
    }

    /** Returns the bytes in one piece of memory that nobody else sees, since they are unmasked where they are. */
    static Buffer exclusive(Buffer received, BufferAllocator allocator) {
        if (received instanceof ContiguousBuffer whole && whole.isLendable()) {
            ContiguousBuffer.SliceRun onlyOwner = whole.beginSlicing();
            if (onlyOwner != null) {
                onlyOwner.end();
                return received;
            }
        }
        try (received;
                Buffer copy = allocator.allocate(received.readableBytes())) {
            return copy.writeBytes(received).share();
        }
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
        if (session.isInputOver()) {
            in.skipBytes(in.readableBytes());
            return null;
        }
        try {
            WebSocketMessage whole = missingBytes > 0 || inMessage ? null : readShortMessage(in);
            if (whole != null) {
                return whole;
            }
            return missingBytes > 0 ? readData(ctx, in) : readFrame(ctx, in);
        } catch (WebSocketException | RuntimeException e) {
            session.fail(e);
            return null;
        }
    }

    /** Reads the usual message: one short, plain frame that has arrived in full. Leaves anything else alone. */
    private @Nullable WebSocketMessage readShortMessage(Buffer in) throws WebSocketException {
        int available = in.readableBytes();
        if (available < Long.BYTES) {
            return null;
        }
        long header = in.getLong(in.readerIndex());
        int flags = (int) (header >>> 56);
        // The wrong mask bit puts this out of range.
        int length = ((int) (header >>> 48) & 0xff) ^ (expectsMasks ? MASKED : 0);
        int headerBytes = headerBytes(0, expectsMasks);
        if ((flags != (FINAL | BINARY) && flags != (FINAL | TEXT))
                || length >= LENGTH_IN_TWO_BYTES
                || length > available - headerBytes
                || !assembler.takesWhole(length)) {
            return null;
        }
        key = (int) (header >>> Short.SIZE);
        return assembler.whole(unmask(in.skipBytes(headerBytes), length), flags == (FINAL | TEXT));
    }

    private @Nullable WebSocketMessage readFrame(ChannelHandlerContext ctx, Buffer in) throws WebSocketException {
        int available = in.readableBytes();
        if (available < Short.BYTES) {
            return null;
        }
        int start = in.readerIndex();
        int both = in.getUnsignedShort(start);
        int flags = both >>> Byte.SIZE;
        int lengthCode = both & LENGTH;
        checkHeader(flags, (both & MASKED) != 0, lengthCode);
        int opcode = flags & OPCODE;
        int headerBytes = headerBytes(lengthCode, expectsMasks);
        if (available < headerBytes + (opcode >= CLOSE ? lengthCode : 0)) {
            return null;
        }
        long length = lengthCode < LENGTH_IN_TWO_BYTES ? lengthCode : readLongLength(in, lengthCode);
        key = expectsMasks ? in.getInt(start + headerBytes - Integer.BYTES) : 0;
        in.skipBytes(headerBytes);
        if (opcode >= CLOSE) {
            readControl(opcode, unmask(in, lengthCode));
            return null;
        }
        if (opcode != CONTINUATION) {
            assembler.begin(opcode == TEXT, (flags & COMPRESSED) != 0);
        }
        assembler.expect(length);
        frameIsFinal = (flags & FINAL) != 0;
        inMessage = !frameIsFinal;
        missingBytes = length;
        return length == 0 || in.isReadable() ? readData(ctx, in) : null;
    }

    private void checkHeader(int flags, boolean masked, int lengthCode) throws WebSocketException {
        int opcode = flags & OPCODE;
        boolean beginsMessage = opcode == TEXT || opcode == BINARY;
        if ((flags & RESERVED) != 0 || ((flags & COMPRESSED) != 0 && !(beginsMessage && assembler.inflates()))) {
            throw violation("A frame has a reserved bit set");
        }
        if (masked != expectsMasks) {
            throw violation(masked ? "A frame from the server is masked" : "A frame from the client is not masked");
        }
        if (opcode <= BINARY) {
            if (beginsMessage == inMessage) {
                throw violation(inMessage ? "A message began inside another" : "A fragment continues no message");
            }
        } else if (opcode < CLOSE || opcode > PONG) {
            throw violation("A frame has the unknown opcode " + opcode);
        } else if ((flags & FINAL) == 0 || lengthCode > MAX_CONTROL_BYTES) {
            throw violation("A control frame is fragmented, or over 125 bytes");
        }
    }

    private static long readLongLength(Buffer in, int lengthCode) throws WebSocketException {
        int at = in.readerIndex() + Short.BYTES;
        long length = lengthCode == LENGTH_IN_TWO_BYTES ? in.getUnsignedShort(at) : in.getLong(at);
        if (length < 0 || lengthCode(length) != lengthCode) {
            throw violation("A frame's length is negative, or not in its shortest form");
        }
        return length;
    }

    private @Nullable WebSocketMessage readData(ChannelHandlerContext ctx, Buffer in) throws WebSocketException {
        int length = (int) Math.min(missingBytes, in.readableBytes());
        missingBytes -= length;
        return assembler.add(ctx, unmask(in, length), frameIsFinal && missingBytes == 0);
    }

    private Buffer unmask(Buffer in, int length) {
        if (expectsMasks) {
            Masks.apply(((ContiguousBuffer) in).readableSegment(), 0, length, key);
            key = Masks.after(key, length);
        }
        return in.readSlice(length);
    }

    private void readControl(int opcode, Buffer payload) throws WebSocketException {
        try (payload) {
            switch (opcode) {
                case PING -> session.pingArrived(payload.toByteArray());
                case PONG -> session.pongArrived(payload.toByteArray());
                default -> session.closeArrived(readClose(payload));
            }
        }
    }

    private static WebSocketClose readClose(Buffer payload) throws WebSocketException {
        if (!payload.isReadable()) {
            return new WebSocketClose(WebSocketClose.NO_CODE);
        }
        int code = payload.readableBytes() < Short.BYTES ? 0 : payload.readUnsignedShort();
        if (!WebSocketClose.isOnTheWire(code)) {
            throw violation("A close frame has no valid code");
        }
        new Utf8Check().add(payload, true);
        return new WebSocketClose(code, payload.toString(UTF_8));
    }

    private static WebSocketException violation(String what) {
        return new WebSocketException(WebSocketClose.PROTOCOL_ERROR, what);
    }
}
