package io.reactor.http.internal.http1;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.HeapUse;
import io.reactor.channel.spi.UnprovenEnd;
import io.reactor.codec.Decoder;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Deadline;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.exchange.Exchange;
import io.reactor.http.internal.exchange.ExchangeHandler;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection, on either side: it turns bytes into an exchange's messages, keeps time, and leaves on a switch. */
abstract class Http1Codec extends ExchangeHandler {
    /** What the peer is being waited for. */
    enum Wait {
        NOTHING,
        /** The first byte of a request. */
        NEXT_REQUEST,
        HEAD,
        BODY,
        /** Not the peer but the application, after the peer's end, which cannot be told from its having gone. */
        ANSWER,
        /** The application, with so much input waiting that a reset behind it goes unseen. */
        BACKLOG
    }

    // Up to here input is read even though it must wait, so that a reset or an end behind it is noticed.
    private static final int MAX_WAITING_BYTES = 64 << 10;

    private static final int UPKEEP_BYTES = 700;

    final HeadParser parser;
    boolean peerEnded;
    /** Whether output has left HTTP. Input does once the message that is arriving has ended. */
    boolean switched;

    @SuppressWarnings("NullAway.Init") // Set when the handler is added, before any other call.
    Http1Writer writer;

    @SuppressWarnings("NullAway.Init")
    private Deadline deadline;

    private final Reader reader = new Reader();
    private final long headTimeoutNanos;
    private final long idleTimeoutNanos;
    private @Nullable BodyParser body;
    // What follows a head, while that head is being received.
    private @Nullable Buffer afterHead;
    private @Nullable ReadPause backlogPause;
    private Wait waiting = Wait.NOTHING;
    private boolean progressed;
    // How many bytes of the connection were read before the current call of decode.
    private long position;
    private int unsentLongMessages;
    private boolean reading;
    private boolean endPassedOn;
    private boolean removed;

    Http1Codec(Exchange exchange, boolean unfolds) {
        super(exchange);
        parser = new HeadParser("HTTP", exchange.limits, unfolds);
        headTimeoutNanos = Nanos.of(exchange.limits.headTimeout());
        idleTimeoutNanos = Nanos.of(exchange.limits.idleTimeout());
    }

    /** Returns whether the next head may be read now. */
    abstract boolean takesHead();

    /** Makes a message of the head that the parser has just read, and gives it to {@link #receive}. */
    abstract void headArrived(Fields fields, HttpVersion version, Buffer in) throws HttpException;

    /** Called when all input that can be handled now has been, and no body is arriving. */
    abstract void betweenMessages();

    abstract Wait awaited();

    abstract void timedOut(Wait wait);

    abstract void drain();

    @Override
    public final void handlerAdded(ChannelHandlerContext ctx) {
        super.handlerAdded(ctx);
        HeapUse.addUpkeep(ctx, UPKEEP_BYTES);
        writer = new Http1Writer(ctx);
        deadline = new Deadline(ctx.eventLoop(), this::expire);
        keepTime();
    }

    @Override
    public final void channelActive(ChannelHandlerContext ctx) {
        noteProgress();
        keepTime();
        ctx.fireChannelActive();
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext ctx) {
        removed = true;
        HeapUse.setHeld(ctx, 0);
        deadline.cancel();
        resumeBacklog();
        super.handlerRemoved(ctx);
        reader.handlerRemoved(ctx);
        if (peerEnded && !endPassedOn) {
            reader.channelInputEnded(ctx);
        }
    }

    @Override
    public final void channelRead(ChannelHandlerContext ctx, Object message) {
        read(message);
    }

    @Override
    public final void channelReadResumed(ChannelHandlerContext ctx) {
        noteProgress();
        read(null);
    }

    @Override
    public final void channelInputEnded(ChannelHandlerContext ctx) {
        peerEnded = true;
        read(null);
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN && !switched) {
            drain();
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public final boolean hasUnreadInput() {
        return exchange.isHolding() || parser.hasBegun() || reader.hasUnreadInput();
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (switched && !exchange.isSending()) {
            ctx.write(message, promise);
            return;
        }
        exchange.write(message, promise);
        if (!reading) {
            keepTime();
        }
    }

    /** The peer's time does not run while it is still reading a long message. */
    @Override
    public void outgoingEnded() {
        if (writer.takeLongOutput()) {
            unsentLongMessages++;
            ctx.writeWithFuture(Messages.emptyBuffer()).addListener(_ -> {
                unsentLongMessages--;
                keepTime();
            });
        }
    }

    @Override
    public final @Nullable Buffer takeCompleteBody() {
        Buffer all = body == null || afterHead == null ? null : body.readAll(afterHead);
        if (all != null) {
            body = null;
        }
        return all;
    }

    final void receive(HttpMessage head, @Nullable BodyParser itsBody, Buffer in) {
        if (itsBody == null) {
            exchange.receive(head);
            return;
        }
        body = itsBody;
        afterHead = in;
        try {
            exchange.receive(head.streamed());
        } finally {
            afterHead = null;
        }
    }

    /** Goes on with input that was waiting for a write. Not at once, since handlers must not run inside a write. */
    final void readLater() {
        if (!reading && (switched || peerEnded || reader.hasUnreadInput())) {
            exchange.later(() -> {
                if (!removed) {
                    read(null);
                    ctx.fireChannelReadComplete();
                }
            });
        }
    }

    final void passEndOn() {
        if (!endPassedOn) {
            endPassedOn = true;
            ctx.fireChannelInputEnded();
        }
    }

    /** Has the time of the current wait start again. */
    final void noteProgress() {
        progressed = true;
    }

    final String timeoutText(Wait wait) {
        return TimeUnit.NANOSECONDS.toMillis(timeoutNanos(wait)) + " ms";
    }

    static boolean keepsAlive(Fields fields, HttpVersion version) {
        return fields.isExactly(Keyword.CONNECTION, Keyword.KEEP_ALIVE)
                || (!fields.containsToken(Keyword.CONNECTION, "close")
                        && (version == HttpVersion.HTTP_1_1 || fields.containsToken(Keyword.CONNECTION, "keep-alive")));
    }

    private void read(@Nullable Object message) {
        if (reading) {
            if (message != null) {
                reader.channelRead(ctx, message);
            }
            return;
        }
        reading = true;
        try {
            if (message == null || exchange.isHolding()) {
                exchange.resume();
            }
            if (message == null) {
                reader.channelReadResumed(ctx);
            } else {
                reader.channelRead(ctx, message);
            }
            if (peerEnded && isFree() && !reader.hasUnreadInput()) {
                endUnfinishedMessage();
            }
        } finally {
            reading = false;
        }
        afterReading();
    }

    private void afterReading() {
        if (exchange.isClosed() || !ctx.channel().isOpen()) {
            return;
        }
        exchange.chargeForGathered();
        HeapUse.setHeld(ctx, parser.heldBytes() + exchange.headBytes() + (body == null ? 0 : body.heldBytes()));
        if (switched || takesHead()) {
            resumeBacklog();
        }
        if (!exchange.isReceiving() && !exchange.isHolding()) {
            if (!switched) {
                betweenMessages();
            } else if (!ctx.isReadPaused() && !exchange.isSending()) {
                leave();
            }
        }
        keepTime();
    }

    private boolean isFree() {
        return !ctx.isReadPaused() && !exchange.isHolding() && !exchange.isClosed();
    }

    private void endUnfinishedMessage() {
        BodyParser unfinished = body;
        if (unfinished != null && unfinished.runsUntilClose() && !UnprovenEnd.OF_INPUT.isMarked(ctx.channel())) {
            body = null;
            exchange.receive(HttpEnd.of());
        } else if (unfinished != null) {
            exchange.fail(unfinished.truncation());
        } else if (parser.hasBegun()) {
            exchange.fail(new HttpException(400, "The head is truncated: the input ended before its empty line"));
        }
    }

    private void leave() {
        try {
            ctx.pipeline().remove(this);
        } catch (NoSuchElementException _) {
            // Another thread has removed the codec, and that is about to take effect.
        }
    }

    private void resumeBacklog() {
        if (backlogPause != null) {
            backlogPause.resume();
            backlogPause = null;
        }
    }

    private void keepTime() {
        Wait now = switched || unsentLongMessages > 0 || !ctx.channel().isActive() ? Wait.NOTHING : awaited();
        if (now == Wait.NOTHING && backlogPause != null) {
            now = Wait.BACKLOG;
        }
        if (now == Wait.NOTHING || removed) {
            deadline.suspend();
        } else if (now != waiting || progressed) {
            deadline.restart(timeoutNanos(now));
        }
        waiting = now;
        progressed = false;
    }

    private long timeoutNanos(Wait wait) {
        return wait == Wait.HEAD ? headTimeoutNanos : idleTimeoutNanos;
    }

    private void expire() {
        boolean heldUpHere = switch (waiting) {
            case ANSWER -> !ctx.channel().isWritable();
            case BACKLOG -> !hasOutputEnded();
            default -> ctx.isReadPaused();
        };
        if (heldUpHere || !ctx.channel().isActive()) {
            noteProgress();
            keepTime();
        } else {
            timedOut(waiting);
        }
    }

    private boolean hasOutputEnded() {
        Future<Channel> room = ctx.channel().whenWritable();
        return !room.cancel(false) && !room.isSuccess();
    }

    /** Gathers input and obeys pauses. It is told of the end of input only on removal, as a request may outlive that. */
    private final class Reader extends Decoder {
        /**
         * This is one method so that it is too long to be inlined. The JIT inlines only so deep, and if it starts from the
         * pipeline it runs out in the loops that check each character.
         */
        @Override
        protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
            int before = in.readableBytes();
            try {
                if (exchange.isClosed()) {
                    in.skipBytes(in.readableBytes());
                } else if (body != null) {
                    noteProgress();
                    Buffer piece = body.read(in);
                    HttpEnd end = body.end();
                    if (end != null) {
                        body = null;
                    }
                    if (piece != null) {
                        exchange.receive(piece);
                    }
                    if (end != null) {
                        exchange.receive(end);
                    }
                } else if (!switched && takesHead()) {
                    Fields fields = parser.readHead(in, position);
                    if (fields != null) {
                        // Interim responses could otherwise put the final one off for ever.
                        progressed |= parser.status() / 100 != 1;
                        if (parser.version() / 10 != 1) {
                            throw new HttpException(505, "The version is not HTTP/1");
                        }
                        headArrived(fields, parser.version() == 10 ? HttpVersion.HTTP_1_0 : HttpVersion.HTTP_1_1, in);
                    }
                } else if (in.readableBytes() > MAX_WAITING_BYTES && backlogPause == null) {
                    backlogPause = ctx.pauseReads();
                }
            } catch (HttpException e) {
                exchange.fail(e);
            }
            position += before - in.readableBytes();
            return null;
        }
    }
}
