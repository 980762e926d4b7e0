package io.reactor.codec;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.Accumulator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream of buffers into messages. A subclass says how to read one message; this class gathers the input, obeys
 * pauses, and deals with removal and the end of input, in time linear in the input however that is split. A subclass
 * that searches or has many parts to check must remember how far it got, or it takes quadratic time itself.
 *
 * <p>If decoding throws, the stream cannot be trusted any more: the error goes to the next handlers, which may still
 * write a reply, and the channel then closes. When the decoder is removed, the bytes that it has not read go to the next
 * handler, even during a pause. Messages that are not buffers pass through.
 */
public abstract class Decoder extends ChannelHandler {
    private static final int MAX_MESSAGES_WITHOUT_READING = 64;

    private final Accumulator input = new Accumulator();
    // What came in while a message was being handled, or behind held input.
    private @Nullable ArrayDeque<Object> waiting;
    private boolean running;
    private boolean inputEnded;
    private boolean endPassedOn;
    private boolean removed;
    private boolean finished;

    /** Makes a decoder, for one channel. */
    protected Decoder() {}

    /**
     * Reads one message, on the channel's loop or this handler's {@linkplain #onExecutor executor}.
     *
     * @param in at least one readable byte. It stays the decoder's: take slices, and keep no index into it between
     *     calls except as a distance from the reader index.
     * @return the message, which is handed on, or null. After null it is called again if it read anything, and otherwise
     *     when more has arrived.
     */
    protected abstract @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws Exception;

    /**
     * Called at the end of input with what {@link #decode} left, which may be nothing, and again after each message
     * that it returns. The rules of {@link #decode} apply. By default, leftover bytes are an error. A subclass that
     * has read part of a message into its fields must report that here, or the message is lost in silence.
     */
    protected @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) throws Exception {
        if (in.isReadable()) {
            throw new CodecException("The input ended " + in.readableBytes() + " bytes into an unfinished message");
        }
        return null;
    }

    /**
     * Releases whatever the subclass holds. Called once, on the thread of {@link #decode}, when the decoder has left
     * the pipeline.
     */
    protected void releaseState() {}

    @Override
    public final boolean isSharable() {
        return false;
    }

    @Override
    public boolean hasUnreadInput() {
        return hasWaiting() || (!input.isEmpty() && input.buffer().isReadable());
    }

    @Override
    public final void channelRead(ChannelHandlerContext ctx, Object message) {
        if (finished) {
            Ownership.discard(message);
            return;
        }
        if (!running && input.isEmpty() && !hasWaiting() && message instanceof Buffer bytes) {
            input.start(bytes);
        } else if (waiting != null) {
            waiting.addLast(message);
        } else {
            waiting = new ArrayDeque<>(2);
            waiting.addLast(message);
        }
        run(ctx);
    }

    @Override
    public final void channelReadResumed(ChannelHandlerContext ctx) {
        run(ctx);
    }

    @Override
    public final void channelInputEnded(ChannelHandlerContext ctx) {
        inputEnded = true;
        run(ctx);
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext ctx) {
        removed = true;
        run(ctx);
    }

    private void run(ChannelHandlerContext ctx) {
        if (running) {
            return;
        }
        running = true;
        try {
            if (!finished) {
                decodeAll(ctx);
            }
        } catch (Throwable e) {
            finished = true;
            ctx.fireExceptionCaught(e);
            if (ctx.channel().isOpen()) {
                ctx.channel().close();
            }
        } finally {
            running = false;
        }
        if (finished || !ctx.channel().isOpen()) {
            discardInput();
        }
        if (removed) {
            handOnLeftovers(ctx);
        } else if (finished) {
            ((CodecContext) ctx).setPinnedInputBytes(0);
            passEndOnIfDue(ctx);
        } else {
            ((CodecContext) ctx).setPinnedInputBytes(input.shrink(ctx.allocator()));
        }
    }

    private void decodeAll(ChannelHandlerContext ctx) throws Exception {
        boolean needsMore = input.isEmpty() || decodeGathered(ctx, false);
        while (needsMore && hasWaiting() && mayGoOn(ctx)) {
            Object message = Objects.requireNonNull(waiting).removeFirst();
            if (message instanceof Buffer bytes) {
                input.append(bytes, ctx.allocator());
                needsMore = decodeGathered(ctx, false);
            } else {
                ctx.fireChannelRead(message);
            }
        }
        if (needsMore && inputEnded && mayGoOn(ctx)) {
            input.append(Buffer.wrap(new byte[0]), ctx.allocator());
            finished = decodeGathered(ctx, true);
        }
    }

    /** Returns true if it stopped for lack of input, and false if it was paused or removed. */
    private boolean decodeGathered(ChannelHandlerContext ctx, boolean last) throws Exception {
        Buffer in = input.buffer();
        ContiguousBuffer.SliceRun slicing = in instanceof ContiguousBuffer whole ? whole.beginSlicing() : null;
        try {
            return decodeEach(ctx, in, last);
        } finally {
            if (slicing != null) {
                slicing.end();
            }
        }
    }

    private boolean decodeEach(ChannelHandlerContext ctx, Buffer in, boolean last) throws Exception {
        int withoutReading = 0;
        while (mayGoOn(ctx)) {
            int before = in.readableBytes();
            if (before == 0 && !last) {
                return true;
            }
            Object message = last ? decodeLast(ctx, in) : decode(ctx, in);
            if (message == in || in.isReleased()) {
                throw misuse(message, "returned or released its input. Return a slice of it.");
            }
            boolean read = in.readableBytes() < before;
            if (message == null) {
                if (!read) {
                    return true;
                }
                continue;
            }
            withoutReading = read ? 0 : withoutReading + 1;
            if (withoutReading > MAX_MESSAGES_WITHOUT_READING) {
                throw misuse(message, "keeps returning messages without reading its input");
            }
            ctx.fireChannelRead(message);
        }
        return false;
    }

    private IllegalStateException misuse(@Nullable Object message, String fault) {
        Ownership.discard(message);
        return new IllegalStateException(getClass().getName() + " " + fault);
    }

    private boolean mayGoOn(ChannelHandlerContext ctx) {
        return !removed && !ctx.isReadPaused();
    }

    private boolean hasWaiting() {
        return waiting != null && !waiting.isEmpty();
    }

    private void passEndOnIfDue(ChannelHandlerContext ctx) {
        if (inputEnded && !endPassedOn && ctx.channel().isOpen()) {
            endPassedOn = true;
            ctx.fireChannelInputEnded();
        }
    }

    private void handOnLeftovers(ChannelHandlerContext ctx) {
        Buffer rest = input.take();
        if (rest != null) {
            ctx.fireChannelRead(rest);
        }
        while (hasWaiting() && ctx.channel().isOpen()) {
            ctx.fireChannelRead(Objects.requireNonNull(waiting).removeFirst());
        }
        discardInput();
        passEndOnIfDue(ctx);
        releaseState();
    }

    private void discardInput() {
        input.clear();
        while (hasWaiting()) {
            Ownership.discard(Objects.requireNonNull(waiting).removeFirst());
        }
    }
}
