package io.reactor.http.websocket;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.Accumulator;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.internal.InflationPacer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the payloads of frames into whole messages or fragments: inflated, checked, and within the limit. */
final class MessageAssembler {
    private final boolean deliversFragments;
    private final int maxBytes;
    private final @Nullable MessageInflater inflater;
    private final Utf8Check utf8 = new Utf8Check();
    private boolean text;
    private boolean compressed;
    private boolean atStart;
    private boolean dropping;
    private final InflationPacer pacer = new InflationPacer();
    /** The message so far or, between fragments, the first bytes of a character. */
    private final Accumulator gathered = new Accumulator();

    MessageAssembler(Settings settings, @Nullable MessageInflater inflater) {
        deliversFragments = settings.deliversFragments();
        maxBytes = settings.maxMessageBytes();
        this.inflater = inflater;
    }

    boolean inflates() {
        return inflater != null;
    }

    void begin(boolean isText, boolean isCompressed) {
        text = isText;
        compressed = isCompressed;
        atStart = true;
    }

    /** Returns whether a message that has come in one piece, uncompressed, can go straight to {@link #whole}. */
    boolean takesWhole(long bytes) {
        return bytes <= maxBytes && !dropping;
    }

    WebSocketMessage whole(Buffer payload, boolean isText) throws WebSocketException {
        if (isText) {
            checkText(payload, true);
        }
        return new WebSocketMessage(payload, isText);
    }

    /** Refuses a frame as soon as its length shows that the message will be too long. */
    void expect(long frameBytes) throws WebSocketException {
        if (!compressed && !dropping && !hasRoomFor(frameBytes)) {
            throw tooBig();
        }
    }

    /** Takes the next bytes, and returns what they complete. What comes out of compressed bytes is fired instead. */
    @Nullable
    WebSocketMessage add(ChannelHandlerContext ctx, Buffer piece, boolean last) throws WebSocketException {
        if (dropping) {
            piece.release();
            return null;
        }
        if (!compressed) {
            return addPlain(ctx, piece, last);
        }
        Objects.requireNonNull(inflater).add(piece, last);
        resume(ctx);
        return null;
    }

    /** Inflates what is waiting, until reads are paused. */
    void resume(ChannelHandlerContext ctx) throws WebSocketException {
        while (inflater != null && inflater.hasInput() && !ctx.isReadPaused()) {
            if (pacer.yieldIfDue(ctx)) {
                return;
            }
            Buffer piece = inflater.next(ctx.allocator());
            pacer.count(piece);
            WebSocketMessage message = piece == null ? null : addPlain(ctx, piece, inflater.isAtEndOfMessage());
            if (message != null) {
                ctx.fireChannelRead(message);
            }
        }
    }

    boolean hasUnreadInput() {
        return !gathered.isEmpty() || (inflater != null && inflater.hasInput());
    }

    long pinnedBytes() {
        return gathered.pinnedBytes();
    }

    /** Frees what is held, and drops all that comes later. */
    void close() {
        dropping = true;
        gathered.clear();
        if (inflater != null) {
            inflater.close();
        }
    }

    private @Nullable WebSocketMessage addPlain(ChannelHandlerContext ctx, Buffer piece, boolean last)
            throws WebSocketException {
        if (!hasRoomFor(piece.readableBytes())) {
            piece.release();
            throw tooBig();
        }
        if (text) {
            checkText(piece, last);
        }
        if (gathered.isEmpty() && (last || (deliversFragments && utf8.unfinishedBytes() == 0))) {
            return messageOf(piece, last);
        }
        gathered.append(piece, ctx.allocator());
        WebSocketMessage message = null;
        if (last || deliversFragments) {
            Buffer all = gathered.buffer();
            message = messageOf(all.readSlice(all.readableBytes() - utf8.unfinishedBytes()), last);
        }
        gathered.shrink(ctx.allocator());
        return message;
    }

    private @Nullable WebSocketMessage messageOf(Buffer payload, boolean last) {
        if (!last && !payload.isReadable()) {
            payload.release();
            return null;
        }
        boolean first = atStart;
        atStart = false;
        return new WebSocketMessage(payload, text).fragment(first, last);
    }

    /** Releases the piece if it throws. */
    private void checkText(Buffer piece, boolean last) throws WebSocketException {
        try {
            utf8.add(piece, last);
        } catch (WebSocketException e) {
            piece.release();
            throw e;
        }
    }

    private boolean hasRoomFor(long bytes) {
        return deliversFragments || bytes <= maxBytes - gathered.readableBytes();
    }

    private WebSocketException tooBig() {
        return new WebSocketException(WebSocketClose.TOO_BIG, "A message is over the limit of " + maxBytes + " bytes");
    }
}
