package io.reactor.tls;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.DefaultPromise;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.HeapUse;
import io.reactor.tls.spi.TlsEngine;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * The life of TLS on one channel. It leads from the {@link Handshake} to the two halves, {@link TlsInput} and
 * {@link TlsOutput}, and on to a failure or the end. It runs on the loop.
 */
final class TlsConnection {
    private enum State {
        NEW,
        HANDSHAKING,
        OPEN,
        /** Both sides have ended TLS, and bytes pass as they are until the handler has left. */
        CLEAR,
        CLOSED
    }

    // The heap that the JDK's engine takes. OpenSSL takes native memory instead, which needs a bound as well.
    private static final int UPKEEP_BYTES = 6200;

    final Promise<TlsSession> established = DefaultPromise.uncancellable(null);
    final Promise<String> applicationProtocol = DefaultPromise.uncancellable(null);
    final TlsOutput output = new TlsOutput(this::fail, this::awaitPeersEnd);
    final TlsInput input = new TlsInput(this);

    private final TlsContext context;
    private final TlsHandler handler;
    private State state = State.NEW;
    private volatile @Nullable ChannelHandlerContext ctx;
    private @Nullable Object startTlsReply;
    private @Nullable TlsEngine engine;
    private @Nullable Handshake handshake;
    private @Nullable Future<?> deadline;
    private @Nullable ReadPause untilOurEnd;
    private volatile @Nullable Future<Channel> ending;
    private boolean running;

    TlsConnection(TlsContext context, TlsHandler handler, @Nullable Object startTlsReply) {
        this.context = context;
        this.handler = handler;
        this.startTlsReply = startTlsReply;
    }

    void attach(ChannelHandlerContext added) {
        ctx = added;
        output.attach(added);
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    boolean isInTheClear() {
        return state == State.CLEAR;
    }

    void begin() {
        if (state != State.NEW || !ctx().channel().isOpen()) {
            return;
        }
        state = State.HANDSHAKING;
        HeapUse.addUpkeep(ctx(), UPKEEP_BYTES);
        try {
            engine = handler.newEngine(ctx().channel());
            handshake = new Handshake(engine, context, ctx(), this::runOutsideRead);
            startDeadline("The TLS handshake");
            Object reply = startTlsReply;
            startTlsReply = null;
            if (reply != null) {
                output.sendInTheClear(reply);
            }
        } catch (Throwable e) {
            fail(e);
        }
        run();
    }

    void received(Buffer bytes) {
        if (state == State.CLOSED || input.hasPassedEndOn()) {
            bytes.release();
        } else {
            if (handshake != null) {
                handshake.charge(bytes.readableBytes());
            }
            input.add(bytes);
            run();
        }
    }

    void socketEnded() {
        input.noteSocketEnded();
        run();
    }

    void run() {
        if (running) {
            return;
        }
        running = true;
        try {
            Handshake begun = handshake;
            if (begun != null && begun.advance(input, output)) {
                open(begun);
            }
            input.decryptAll();
            leaveIfEnded();
        } catch (Throwable e) {
            fail(e);
        } finally {
            running = false;
        }
        ((CodecContext) ctx()).setPinnedInputBytes(input.records.bytes());
    }

    /** For input that no read of the channel's is delivering, so that nobody else ends the batch. */
    private void runOutsideRead() {
        run();
        if (state == State.OPEN || state == State.CLEAR) {
            ctx().fireChannelReadComplete();
        }
    }

    private void open(Handshake done) {
        TlsSession session = engine().session();
        state = State.OPEN;
        handshake = null;
        done.leave();
        cancelDeadline();
        output.beginEncrypting(engine());
        applicationProtocol.trySuccess(Objects.requireNonNullElse(session.applicationProtocol(), ""));
        established.trySuccess(session);
        output.catchUp();
    }

    /** Returns whether writes may go on again. */
    boolean followInterruption(boolean interrupted) {
        if (!output.setInterrupted(interrupted)) {
            return false;
        }
        if (interrupted) {
            startDeadline("Receiving the rest of a TLS message");
        } else {
            cancelDeadline();
        }
        return !interrupted;
    }

    // Ending

    /** Callable from any thread. */
    Future<Channel> end() {
        Channel channel = ctx().channel();
        Promise<Channel> promise = DefaultPromise.uncancellable((SerialExecutor) channel.eventLoop());
        synchronized (established) {
            Future<Channel> earlier = ending;
            if (earlier != null) {
                return earlier;
            }
            ending = promise;
        }
        // If it is refused, the peer's close_notify is the end of input after all.
        promise.addListener(_ -> resumeInput());
        // As a write, it keeps its place among the other writes, also behind a transfer.
        channel.flush();
        return promise.completeWith(channel.writeWithFuture(output.endMarker).toCompletionStage());
    }

    private void resumeInput() {
        ReadPause pause = untilOurEnd;
        untilOurEnd = null;
        if (pause != null) {
            pause.resume();
        }
    }

    boolean isEnding() {
        Future<Channel> requested = ending;
        return requested != null && !requested.isDone();
    }

    /** Our close_notify has been written, for {@link #end}. */
    private void awaitPeersEnd() {
        startDeadline("Ending TLS");
        if (input.receivedCloseNotify()) {
            ctx().eventLoop().execute(this::runOutsideRead);
        }
    }

    private void leaveIfEnded() {
        if (state != State.OPEN || !input.receivedCloseNotify() || !isEnding() || input.hasPassedEndOn()) {
            return;
        }
        if (!output.isAwaitingPeersEnd()) {
            if (untilOurEnd == null) {
                untilOurEnd = ctx().pauseReads();
            }
            return;
        }
        ChannelHandlerContext ctx = ctx();
        state = State.CLEAR;
        freeEngine();
        Promise<Channel> ended = output.goOnInTheClear();
        ctx.pipeline().remove(handler);
        ended.trySuccess(ctx.channel());
        input.passRestOnInTheClear();
    }

    void fail(Throwable problem) {
        if (state == State.CLOSED) {
            return;
        }
        Throwable cause = Certificates.explain(problem);
        // Port scans and health checks connect and leave.
        boolean unremarkable = input.endedEmpty() && !context.isClient();
        boolean engineIsOurs = engine != null && (handshake == null || !handshake.isOnWorker());
        byte[] alert = engineIsOurs && !input.receivedCloseNotify() ? engine().takeOutput() : new byte[0];
        stop(cause);
        output.sendAlert(alert);
        failHandshake(cause);
        if (!unremarkable) {
            ctx().fireExceptionCaught(cause);
        }
        ctx().close();
    }

    void stop(@Nullable Throwable cause) {
        state = State.CLOSED;
        freeEngine();
        input.records.clear();
        Ownership.discard(startTlsReply);
        startTlsReply = null;
        output.fail(cause);
    }

    private void freeEngine() {
        cancelDeadline();
        Handshake unfinished = handshake;
        handshake = null;
        if (unfinished != null) {
            unfinished.abandon();
        } else if (engine != null) {
            engine.free();
        }
        engine = null;
    }

    void failHandshake(Throwable cause) {
        applicationProtocol.tryFailure(cause);
        established.tryFailure(cause);
    }

    private void startDeadline(String what) {
        long millis = TimeUnit.MILLISECONDS.convert(context.handshakeTimeout);
        Runnable expire = () -> {
            boolean heldUp =
                    ctx().isReadPaused() && untilOurEnd == null && (handshake == null || handshake.awaitsReads());
            fail(new SSLHandshakeException(
                    what + " timed out after " + millis + " ms" + (heldUp ? ", while reads were paused" : "")));
        };
        deadline = ctx().eventLoop().schedule(expire, millis, TimeUnit.MILLISECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    ChannelHandlerContext ctx() {
        ChannelHandlerContext added = ctx;
        if (added == null) {
            throw new IllegalStateException("The TLS handler is not in a pipeline yet");
        }
        return added;
    }

    TlsEngine engine() {
        return Objects.requireNonNull(engine);
    }
}
