package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.internal.InflationPacer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What HTTP means, whatever the version: the order of a message's parts, gathering, content coding and lengths. The
 * subclasses add the rules of each side. It stands between the application and a {@link Wire}, on the channel's loop.
 */
public abstract sealed class Exchange permits ServerExchange, ClientExchange {
    public final Limits limits;

    @SuppressWarnings("NullAway.Init") // Set by attach, before any other call.
    ChannelHandlerContext ctx;

    @SuppressWarnings("NullAway.Init")
    Wire wire;

    private @Nullable IncomingBody incoming;
    private @Nullable OutgoingBody outgoing;
    private @Nullable ArrayDeque<Object> held;
    // Shared by all bodies, since one receive may hold many.
    private @Nullable InflationPacer pacer;
    private boolean closed;

    Exchange(Limits limits) {
        this.limits = limits;
    }

    /** Takes over a head that arrived, even if it throws. */
    abstract void receiveHead(HttpMessage head) throws HttpException;

    /** Takes over a head that the application wrote, unless it throws. */
    abstract void writeHead(HttpMessage head, @Nullable Promise<Channel> promise);

    /** Called just before a head is delivered. */
    abstract void deliveringHead();

    /** Called just before the last part of a message is delivered. */
    abstract void incomingEnded();

    abstract void outgoingEnded();

    /** Gives the peer its due before the channel closes for this cause, and returns what handlers are told. */
    abstract HttpException failing(HttpException cause);

    final void attach(ChannelHandlerContext context, Wire carrier) {
        ctx = context;
        wire = carrier;
    }

    // Reading

    /** Takes a head, a piece or an end from the wire, and holds it during a pause. */
    public final void receive(Object message) {
        if (isHolding() || ctx.isReadPaused()) {
            if (held == null) {
                held = new ArrayDeque<>(2);
            }
            held.addLast(message);
        } else {
            take(message);
        }
    }

    /** Delivers what a pause held back. */
    public void resume() {
        if (incoming != null) {
            decode(incoming);
        }
        while (held != null && !held.isEmpty() && !ctx.isReadPaused()) {
            take(held.removeFirst());
        }
    }

    public final boolean isHolding() {
        return (held != null && !held.isEmpty()) || (incoming != null && incoming.hasInput());
    }

    /** Returns whether a body has begun to arrive, and its end has not been delivered. */
    public final boolean isReceiving() {
        return incoming != null;
    }

    public final long gatheredBytes() {
        return incoming == null ? 0 : incoming.pinnedBytes();
    }

    /** Returns the heap that the head of a body that is being gathered takes. */
    public final int headBytes() {
        return incoming == null ? 0 : incoming.headBytes();
    }

    /** Called after each read, also one that brought nothing but framing. */
    public final void chargeForGathered() {
        if (incoming != null && incoming.gathers()) {
            ((CodecContext) ctx).setPinnedInputBytes(incoming.pinnedBytes());
            gatheredSoFar(incoming.length());
        }
    }

    /** Told how much has come of a body that is being gathered and is not complete. */
    void gatheredSoFar(long bytes) {}

    /** Ends the channel because of the peer. */
    public final void fail(HttpException cause) {
        if (!closed) {
            giveUp(failing(cause));
        }
    }

    final void deliverWhole(HttpMessage message) {
        deliveringHead();
        deliverLast(message);
    }

    /** Delivers the message and returns true if all of its body came with the head, which leaves nothing to gather. */
    final boolean deliverIfComplete(HttpMessage head) {
        Buffer body = wire.takeCompleteBody();
        if (body != null) {
            deliverWhole(head.body(body));
        }
        return body != null;
    }

    /** Expects the body of this head, and delivers the head now if the body is not to be gathered. */
    final void beginIncoming(
            HttpMessage head, boolean streams, @Nullable Compression coding, ExpansionLimit expansion) {
        if (coding != null && pacer == null) {
            pacer = new InflationPacer();
        }
        incoming = new IncomingBody(streams ? null : head, limits, coding, expansion, pacer);
        if (streams) {
            deliveringHead();
            ctx.fireChannelRead(head);
        }
    }

    final void checkDeclaredLength(HttpMessage head) throws HttpException {
        if (Messages.fields(head).contentLength() > limits.maxBodyBytes()) {
            throw limits.bodyTooLong();
        }
    }

    private void take(Object message) {
        IncomingBody body = incoming;
        try {
            if (closed) {
                Ownership.discard(message);
            } else if (message instanceof HttpMessage head) {
                receiveHead(head);
            } else if (body != null && message instanceof Buffer piece) {
                body.add(piece);
                decode(body);
            } else if (body != null && message instanceof HttpEnd end) {
                endIncoming(body, end);
            } else {
                ctx.fireChannelRead(message);
            }
        } catch (HttpException e) {
            Ownership.discard(message);
            fail(e);
        } catch (RuntimeException e) {
            giveUp(e);
        }
    }

    private void decode(IncomingBody body) {
        try {
            while (body.hasInput() && !ctx.isReadPaused() && (pacer == null || !pacer.yieldIfDue(ctx))) {
                Buffer piece = body.next(ctx.allocator());
                if (piece != null) {
                    ctx.fireChannelRead(piece);
                }
            }
        } catch (HttpException e) {
            fail(e);
        } catch (RuntimeException e) {
            giveUp(e);
        }
    }

    /** Closes first, so that no handler can answer in place of the refusal, or go on with a hole in a body. */
    private void giveUp(Exception cause) {
        ctx.channel().close();
        release();
        ctx.fireExceptionCaught(cause);
    }

    private void endIncoming(IncomingBody body, HttpEnd end) throws HttpException {
        HttpMessage whole = body.finish(end);
        incoming = null;
        if (whole == null) {
            deliverLast(end);
        } else {
            ((CodecContext) ctx).setPinnedInputBytes(0);
            wire.gathered(whole);
            deliverWhole(whole);
        }
    }

    private void deliverLast(Object message) {
        incomingEnded();
        wire.incomingEnded();
        ctx.fireChannelRead(message);
    }

    // Writing

    public final void write(Object message, @Nullable Promise<Channel> promise) {
        if (closed) {
            Ownership.discard(message);
            settleLater(promise, new ClosedChannelException());
            return;
        }
        try {
            OutgoingBody body = outgoing;
            if (body == null && message instanceof HttpMessage head) {
                writeHead(head, promise);
            } else if (body != null
                    && (message instanceof Buffer || message instanceof Transfer || message instanceof HttpEnd)) {
                writePart(body, message, promise);
            } else {
                String expected = body == null
                        ? "a request or a response"
                        : "a Buffer, a Transfer or the HttpEnd of a streamed message";
                throw new IllegalStateException("Expected " + expected + ", not this "
                        + message.getClass().getSimpleName());
            }
        } catch (RuntimeException e) {
            Ownership.discard(message);
            throw e;
        }
    }

    /** Returns whether a streamed message has begun to go out, and its end has not been written. */
    public final boolean isSending() {
        return outgoing != null;
    }

    final boolean passesTransfer(Transfer transfer) {
        return outgoing == null || outgoing.passesTransfer(transfer);
    }

    final void flush() {
        if (outgoing != null) {
            outgoing.flush();
        }
    }

    /**
     * Sends a request or a final response.
     *
     * @param declaredLength what {@link #declaredLength} gave, if the message is streamed
     * @param omitsBody whether only the head goes out, as it is
     */
    final void beginOutgoing(
            HttpMessage head,
            long declaredLength,
            boolean omitsBody,
            @Nullable Compression coding,
            @Nullable Promise<Channel> promise) {
        if (omitsBody) {
            outgoing = head.isStreamed() ? OutgoingBody.omitted(this) : null;
            wire.send(Messages.withoutBody(head), promise);
        } else if (head.isStreamed()) {
            outgoing = OutgoingBody.sent(this, declaredLength, coding);
            wire.send(head, promise);
        } else if (Messages.end(head).hasTrailers()) {
            sendWithTrailers(head, promise);
        } else {
            wire.send(head, promise);
        }
        if (outgoing == null) {
            endOutgoing();
        }
    }

    /** Completes the promise of a write that sent nothing, outside the call, where a listener may write again. */
    final void settleLater(@Nullable Promise<Channel> promise, @Nullable Throwable failure) {
        if (promise != null) {
            later(failure == null ? () -> promise.trySuccess(ctx.channel()) : () -> promise.tryFailure(failure));
        }
    }

    public final void later(Runnable task) {
        ((SerialExecutor) ctx.eventLoop()).offerOrRun(task);
    }

    static long declaredLength(HttpMessage written) {
        try {
            return Messages.fields(written).contentLength();
        } catch (HttpException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private void sendWithTrailers(HttpMessage whole, @Nullable Promise<Channel> promise) {
        HttpEnd end = Messages.end(whole);
        Buffer body = whole.body().share();
        whole.headers().remove(Names.CONTENT_LENGTH);
        try {
            wire.send(whole.streamed(), null);
        } catch (RuntimeException e) {
            body.release();
            throw e;
        }
        wire.send(body, null);
        wire.send(end, promise);
    }

    private void writePart(OutgoingBody body, Object part, @Nullable Promise<Channel> promise) {
        try {
            if (part instanceof HttpEnd end) {
                body.finish(end, promise);
                outgoing = null;
                endOutgoing();
            } else {
                body.write(part, promise);
            }
        } catch (RuntimeException e) {
            // The head is out, so only a cut connection can tell the peer.
            ctx.channel().close();
            release();
            throw e;
        }
    }

    private void endOutgoing() {
        outgoingEnded();
        wire.outgoingEnded();
    }

    // Ending

    /** The application, or the end of the pipeline, is closing the channel. */
    void closing() {}

    public final boolean isClosed() {
        return closed;
    }

    final void release() {
        closed = true;
        if (incoming != null) {
            incoming.close();
            incoming = null;
        }
        if (outgoing != null) {
            outgoing.close();
            outgoing = null;
        }
        while (held != null && !held.isEmpty()) {
            Ownership.discard(held.removeFirst());
        }
    }
}
