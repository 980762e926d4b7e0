package io.reactor.http.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import io.reactor.http.internal.Deadline;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An open WebSocket, on either side: pings, and the closing handshake.
 *
 * <p>The peer's close frame travels on as the end of input, behind all its messages. It is answered when that comes back
 * as a close, so handlers that run on other threads can still reply.
 */
final class Session extends ChannelHandler {
    private final Settings settings;
    private final boolean isClient;
    private final MessageAssembler assembler;
    private final FrameReader reader;
    private final FrameWriter writer;

    @SuppressWarnings("NullAway.Init") // Set when the handler is added, before any other call.
    private ChannelHandlerContext ctx;

    /** Counts the ping interval, and from the first close frame on, the close timeout. */
    @SuppressWarnings("NullAway.Init")
    private Deadline deadline;

    private byte @Nullable [] unansweredPing;
    private boolean heardFromPeer;
    private boolean draining;
    private boolean closeWanted;
    private boolean closeSent;
    private boolean refusalReported;
    private boolean peerEnded;
    /** What handlers were told, once no more messages can come. */
    private @Nullable WebSocketClose outcome;

    Session(Settings settings, boolean isClient, @Nullable DeflateTerms deflate) {
        this.settings = settings;
        this.isClient = isClient;
        MessageInflater inflater = null;
        MessageDeflater deflater = null;
        if (deflate != null) {
            inflater = new MessageInflater(
                    settings.expansionLimit(), isClient ? deflate.serverForgets() : deflate.clientForgets());
            deflater = new MessageDeflater(isClient ? deflate.clientForgets() : deflate.serverForgets());
        }
        assembler = new MessageAssembler(settings, inflater);
        reader = new FrameReader(this, assembler, !isClient);
        writer = new FrameWriter(isClient, deflater);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        this.ctx = ctx;
        deadline = new Deadline(ctx.eventLoop(), this::timeIsUp);
        if (settings.pingIntervalNanos() > 0) {
            deadline.restart(settings.pingIntervalNanos());
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        deadline.cancel();
        assembler.close();
        writer.close();
        reader.handlerRemoved(ctx);
    }

    // Reading

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        heardFromPeer = true;
        Object input;
        try {
            input = message instanceof Buffer bytes ? FrameReader.exclusive(bytes, ctx.allocator()) : message;
        } catch (RuntimeException bytesLost) {
            fail(bytesLost);
            return;
        }
        resumeInflating();
        reader.channelRead(ctx, input);
        afterReading();
    }

    @Override
    public void channelReadResumed(ChannelHandlerContext ctx) {
        resumeInflating();
        reader.channelReadResumed(ctx);
        afterReading();
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        peerEnded = true;
        channelReadResumed(ctx);
        closeIfDue();
    }

    @Override
    public boolean hasUnreadInput() {
        return reader.hasUnreadInput() || assembler.hasUnreadInput();
    }

    boolean isInputOver() {
        return outcome != null;
    }

    private void resumeInflating() {
        try {
            assembler.resume(ctx);
        } catch (WebSocketException | RuntimeException e) {
            fail(e);
        }
    }

    private void afterReading() {
        if (assembler.pinnedBytes() > 0) {
            ((CodecContext) ctx).setPinnedInputBytes(assembler.pinnedBytes());
        }
        if (peerEnded && outcome == null && !ctx.isReadPaused()) {
            endAbnormally("The peer ended the connection without a close frame");
            ctx.fireChannelInputEnded();
        }
    }

    // Pings

    /** While the peer does not read, only its latest ping is kept, as the protocol allows. */
    void pingArrived(byte[] payload) {
        unansweredPing = payload;
        answerPing();
    }

    void pongArrived(byte[] payload) {
        ctx.fireUserEventTriggered(new WebSocketPong(ByteBuffer.wrap(payload)));
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        answerPing();
        ctx.fireChannelWritabilityChanged();
    }

    private void answerPing() {
        byte[] payload = unansweredPing;
        if (payload != null && !closeSent && ctx.channel().isWritable()) {
            unansweredPing = null;
            writeControl(Frames.PONG, ByteBuffer.wrap(payload), null);
        }
    }

    private void pingIfSilent() {
        deadline.restart(settings.pingIntervalNanos());
        if (!heardFromPeer && ctx.channel().isWritable()) {
            writeControl(Frames.PING, ByteBuffer.allocate(0), null);
        }
        heardFromPeer = false;
    }

    // Writing

    @Override
    public boolean framesWrites() {
        return true;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws ClosedChannelException {
        if (closeSent) {
            refuse(message, promise);
        } else if (message instanceof WebSocketMessage data) {
            writer.write(ctx, data, promise);
            if (draining) {
                drain();
            }
        } else {
            writeOther(message, promise);
        }
    }

    private void writeOther(Object message, @Nullable Promise<Channel> promise) {
        switch (message) {
            case Buffer bytes -> writer.write(ctx, WebSocketMessage.binary(bytes), promise);
            case CharSequence text -> writer.write(ctx, WebSocketMessage.text(text), promise);
            case WebSocketPing ping -> writeControl(Frames.PING, ping.content(), promise);
            case WebSocketPong pong -> writeControl(Frames.PONG, pong.content(), promise);
            case WebSocketClose close when close.code() != WebSocketClose.ABNORMAL -> sendClose(close, promise);
            default -> {
                Ownership.discard(message);
                throw new IllegalArgumentException("A WebSocket cannot send "
                        + (message instanceof WebSocketClose
                                ? "the code 1006"
                                : "a " + message.getClass().getName()));
            }
        }
    }

    private void writeControl(int opcode, ByteBuffer payload, @Nullable Promise<Channel> promise) {
        ctx.write(writer.control(opcode, payload, ctx.allocator()), promise);
    }

    /** As on any channel whose output has ended, unwatched writes are reported once. */
    private void refuse(Object message, @Nullable Promise<Channel> promise) throws ClosedChannelException {
        Ownership.discard(message);
        if (promise != null || !refusalReported) {
            refusalReported |= promise == null;
            throw new ClosedChannelException();
        }
    }

    // Closing

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        ctx.fireUserEventTriggered(event);
        if (event == ChannelEvent.DRAIN) {
            drain();
        }
    }

    void drain() {
        draining = true;
        // Another thread may just have begun a message.
        ((CodecContext) ctx).runAsWrite(() -> {
            if (!writer.isInMessage()) {
                sendClose(new WebSocketClose(WebSocketClose.GOING_AWAY), null);
            }
        });
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        sendClose(fittingClose(), null);
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        closeWanted = true;
        assembler.close();
        if (!ctx.channel().isActive() || (!closeSent && outcome != null && outcome.code() == WebSocketClose.ABNORMAL)) {
            ctx.close();
            return;
        }
        sendClose(fittingClose(), null);
        closeIfDue();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        deadline.cancel();
        endAbnormally("The connection was lost");
        ctx.fireChannelInactive();
    }

    void closeArrived(WebSocketClose close) {
        endInput(close);
        startCloseTimeout();
        if (ctx.channel().isOpen()) {
            ctx.fireChannelInputEnded();
        }
        closeIfDue();
    }

    void fail(Exception cause) {
        WebSocketClose close = cause instanceof WebSocketException violation
                ? new WebSocketClose(violation.code(), Objects.requireNonNull(violation.getMessage()))
                : new WebSocketClose(WebSocketClose.INTERNAL_ERROR);
        closeWanted = true;
        try {
            sendClose(close, null);
        } finally {
            ctx.fireExceptionCaught(cause);
            endAbnormally(close.reason());
            closeIfDue();
        }
    }

    private WebSocketClose fittingClose() {
        if (ctx.channel().closeCause() != null) {
            return new WebSocketClose(WebSocketClose.INTERNAL_ERROR);
        }
        if (outcome != null && outcome.code() != WebSocketClose.ABNORMAL) {
            return outcome;
        }
        return new WebSocketClose(ctx.eventLoop().isShutdown() ? WebSocketClose.GOING_AWAY : WebSocketClose.NORMAL);
    }

    /** What other threads have written by now goes first, instead of being refused. */
    private void sendClose(WebSocketClose close, @Nullable Promise<Channel> promise) {
        ((CodecContext) ctx).runAsWrite(() -> writeClose(close, promise));
    }

    private void writeClose(WebSocketClose close, @Nullable Promise<Channel> promise) {
        if (closeSent) {
            return;
        }
        var payload = ByteBuffer.allocate(Frames.MAX_CONTROL_BYTES);
        if (close.code() != WebSocketClose.NO_CODE) {
            payload.putShort((short) close.code()).put(close.reason().getBytes(UTF_8));
        }
        Buffer frame = writer.control(Frames.CLOSE, payload.flip(), ctx.allocator());
        closeSent = true;
        ((CodecContext) ctx).announceClose();
        // The peer's time does not run while it is still reading earlier messages.
        deadline.suspend();
        ctx.writeWithFuture(frame).addListener(sent -> {
            startCloseTimeout();
            Throwable failure = sent.cause();
            if (promise != null && failure != null) {
                promise.tryFailure(failure);
            } else if (promise != null) {
                promise.trySuccess(ctx.channel());
            }
        });
    }

    /** The server ends the connection first, so that the client's port is free at once. */
    private void closeIfDue() {
        if (closeWanted && outcome != null && (!isClient || peerEnded)) {
            ctx.close();
        }
    }

    private void startCloseTimeout() {
        if (ctx.channel().isActive()) {
            deadline.restart(settings.closeTimeoutNanos());
        }
    }

    private void timeIsUp() {
        if (!closeSent && outcome == null) {
            pingIfSilent();
        } else if (outcome == null || closeWanted) {
            ctx.close();
            endAbnormally("The peer did not answer the close frame");
        } else if (outcome.code() != WebSocketClose.ABNORMAL) {
            // A handler has kept the end of input, or is still busy. A close would drop the messages that wait for it.
            sendClose(outcome, null);
            ctx.shutdownOutput();
        }
    }

    private void endAbnormally(String reason) {
        endInput(new WebSocketClose(WebSocketClose.ABNORMAL, reason));
    }

    private void endInput(WebSocketClose close) {
        if (outcome == null) {
            outcome = close;
            assembler.close();
            ctx.fireUserEventTriggered(close);
        }
    }
}
