package io.reactor.tls;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.DefaultPromise;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.HeapUse;
import io.reactor.channel.spi.Layer;
import io.reactor.channel.spi.UnprovenEnd;
import io.reactor.tls.spi.TlsEngine;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** The life of TLS on one channel, from the handshake to the end, and its inbound half. It runs on the loop. */
final class TlsConnection {
    private enum State {
        NEW,
        HANDSHAKING,
        OPEN,
        /** Both sides have ended TLS, and bytes pass as they are until the handler has left. */
        CLEAR,
        CLOSED
    }

    private static final int MAX_BATCH_BYTES = 64 << 10;

    // The heap that the JDK's engine takes. OpenSSL takes native memory instead, which needs a bound as well.
    private static final int UPKEEP_BYTES = 6200;
    private static final int HANDSHAKE_BYTES = 8 << 10;

    final Promise<TlsSession> established = DefaultPromise.uncancellable(null);
    final Promise<String> applicationProtocol = DefaultPromise.uncancellable(null);
    final TlsOutput output = new TlsOutput(this::fail, this::awaitPeersEnd);

    private final TlsContext context;
    private final TlsHandler handler;
    private final RecordInput input = new RecordInput();
    private State state = State.NEW;
    private volatile @Nullable ChannelHandlerContext ctx;
    private @Nullable Object startTlsReply;
    private @Nullable TlsEngine engine;
    private @Nullable Handshake handshake;
    private @Nullable Future<?> deadline;
    private @Nullable ReadPause ownPause;
    private volatile @Nullable Future<Channel> ending;
    private volatile boolean receivedCloseNotify;
    private int handshakeInputBytes;
    private boolean waitsForWorker;
    private boolean receivedAnything;
    private boolean socketEnded;
    private boolean endPassedOn;
    private boolean running;
    private boolean readsThroughPauses;

    TlsConnection(TlsContext context, TlsHandler handler, @Nullable Object startTlsReply) {
        this.context = context;
        this.handler = handler;
        this.startTlsReply = startTlsReply;
    }

    void attach(ChannelHandlerContext added) {
        ctx = added;
        output.attach(added);
    }

    boolean receivedCloseNotify() {
        return receivedCloseNotify;
    }

    boolean hasUnreadInput() {
        return input.bytes() > 0;
    }

    boolean isInTheClear() {
        return state == State.CLEAR;
    }

    // The handshake

    void begin() {
        if (state != State.NEW || !ctx().channel().isOpen()) {
            return;
        }
        state = State.HANDSHAKING;
        HeapUse.addUpkeep(ctx(), UPKEEP_BYTES);
        chargeForHandshake(0);
        try {
            engine = handler.newEngine(ctx().channel());
            handshake = new Handshake(engine, context, ctx().eventLoop(), this::runOutsideRead);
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

    private void shakeHands() throws SSLException {
        // Handlers hear of a close only later, and a worker may return in between.
        while (state == State.HANDSHAKING && ctx().channel().isOpen()) {
            TlsEngine.Progress progress = Objects.requireNonNull(handshake).advance(input, ctx().allocator());
            noteWaitForWorker(progress == TlsEngine.Progress.NEEDS_WORKER);
            if (waitsForWorker) {
                holdInput();
                return;
            }
            resumeInput();
            output.sendOwnOutputOf(engine());
            if (state != State.HANDSHAKING) {
                return;
            }
            if (progress == TlsEngine.Progress.DONE) {
                open();
            } else if (!input.hasWholeRecord(ctx().allocator())) {
                if (socketEnded) {
                    throw new SSLHandshakeException("The peer closed the connection during the TLS handshake");
                }
                readThroughPauses();
                return;
            }
        }
    }

    private void noteWaitForWorker(boolean waits) {
        if (waits != waitsForWorker) {
            waitsForWorker = waits;
            layer().keepsPeerWaiting(waits);
        }
    }

    /** An engine keeps the messages of a handshake, and copies of them, until it is done. */
    private void chargeForHandshake(int moreBytes) {
        handshakeInputBytes = Math.clamp((long) handshakeInputBytes + moreBytes, 0, 1 << 20);
        HeapUse.setHeld(ctx(), HANDSHAKE_BYTES + 2 * handshakeInputBytes);
    }

    private void open() {
        HeapUse.setHeld(ctx(), 0);
        TlsSession session = engine().session();
        state = State.OPEN;
        handshake = null;
        obeyPauses();
        cancelDeadline();
        output.beginEncrypting(engine());
        applicationProtocol.trySuccess(Objects.requireNonNullElse(session.applicationProtocol(), ""));
        established.trySuccess(session);
        output.catchUp();
    }

    // Input

    void received(Buffer bytes) {
        if (state == State.CLOSED || endPassedOn) {
            bytes.release();
        } else {
            receivedAnything = true;
            if (state == State.HANDSHAKING) {
                chargeForHandshake(bytes.readableBytes());
            }
            input.add(bytes);
            run();
        }
    }

    void socketEnded() {
        socketEnded = true;
        run();
    }

    void run() {
        if (running) {
            return;
        }
        running = true;
        try {
            shakeHands();
            decryptAll();
            leaveIfEnded();
        } catch (Throwable e) {
            fail(e);
        } finally {
            running = false;
        }
        ((CodecContext) ctx()).setPinnedInputBytes(input.bytes());
    }

    /** For input that no read of the channel's is delivering, so that nobody else ends the batch. */
    private void runOutsideRead() {
        run();
        if (state == State.OPEN || state == State.CLEAR) {
            ctx().fireChannelReadComplete();
        }
    }

    private void decryptAll() throws SSLException {
        ChannelHandlerContext ctx = ctx();
        boolean flushed = false;
        while (state == State.OPEN && !endPassedOn && !ctx.isReadPaused()) {
            if (receivedCloseNotify) {
                if (!isEnding()) {
                    passEndOn();
                }
                return;
            }
            if (!input.hasWholeRecord(ctx.allocator())) {
                if (socketEnded) {
                    requireCleanCut();
                    UnprovenEnd.OF_INPUT.mark(ctx.channel());
                    passEndOn();
                }
                return;
            }
            // An alert may end the output, so replies go first, whichever handler holds them.
            flushed = !flushed && input.nextType() == RecordInput.ALERT;
            if (flushed) {
                ctx.channel().flush();
            } else {
                decryptBatch(ctx);
            }
        }
    }

    /** Decrypts as many records as fit into one buffer, and passes it on. */
    private void decryptBatch(ChannelHandlerContext ctx) throws SSLException {
        // Only TLS 1.2 shows the type of a record.
        if (input.nextType() == RecordInput.HANDSHAKE) {
            throw new SSLException("The peer asked to renegotiate, which is not supported");
        }
        TlsEngine engine = engine();
        var plain = (ContiguousBuffer) ctx.allocator().allocate((int) Math.min(input.bytes(), MAX_BATCH_BYTES));
        boolean resumed;
        try {
            boolean closed;
            int length = input.lengthOfData(plain.writableBytes());
            do {
                closed = input.decrypt(engine, length, plain);
                length = closed ? 0 : input.lengthOfMoreData(plain.writableBytes());
            } while (length > 0);
            resumed = followInterruption(engine.isInterrupted() && !closed);
            if (closed) {
                receivedCloseNotify = true;
                output.peerClosed(established.resultNow().protocol());
            }
        } finally {
            if (plain.isReadable()) {
                ctx.fireChannelRead(plain);
            } else {
                plain.release();
            }
        }
        if (state == State.OPEN && (resumed || (!receivedCloseNotify && engine.hasOutput()))) {
            // The peer decides how many replies to key updates there are.
            ctx.channel().flush();
            layer().enforceWriteLimit();
        }
    }

    /** Returns whether writes may go on again. */
    private boolean followInterruption(boolean interrupted) {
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

    private void requireCleanCut() throws SSLException {
        if (input.bytes() > 0) {
            throw new SSLException("The connection ended " + input.bytes() + " bytes into a TLS record");
        }
        if (isEnding()) {
            throw new SSLException("The peer closed the connection instead of ending TLS");
        }
    }

    private void passEndOn() {
        endPassedOn = true;
        input.clear();
        output.refuseToEnd();
        layer().endInput();
        output.inputEnded();
    }

    /** A pause is meant for the application's input, of which there is none before the handshake is done. */
    private void readThroughPauses() {
        readsThroughPauses = readsThroughPauses || layer().readThroughPauses();
    }

    private void obeyPauses() {
        if (readsThroughPauses) {
            readsThroughPauses = false;
            layer().obeyPauses();
        }
    }

    private void holdInput() {
        obeyPauses();
        if (ownPause == null) {
            ownPause = ctx().pauseReads();
        }
    }

    private void resumeInput() {
        ReadPause pause = ownPause;
        ownPause = null;
        if (pause != null) {
            pause.resume();
        }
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

    private boolean isEnding() {
        Future<Channel> requested = ending;
        return requested != null && !requested.isDone();
    }

    /** Our close_notify has been written, for {@link #end}. */
    private void awaitPeersEnd() {
        startDeadline("Ending TLS");
        if (receivedCloseNotify) {
            ctx().eventLoop().execute(this::runOutsideRead);
        }
    }

    private void leaveIfEnded() {
        if (state != State.OPEN || !receivedCloseNotify || !isEnding() || endPassedOn) {
            return;
        }
        if (!output.isAwaitingPeersEnd()) {
            holdInput();
            return;
        }
        ChannelHandlerContext ctx = ctx();
        state = State.CLEAR;
        freeEngine();
        Promise<Channel> ended = output.goOnInTheClear();
        ctx.pipeline().remove(handler);
        ended.trySuccess(ctx.channel());
        for (Buffer rest = input.take(); rest != null; rest = input.take()) {
            ctx.fireChannelRead(rest);
        }
        if (socketEnded) {
            ctx.fireChannelInputEnded();
        }
    }

    void fail(Throwable problem) {
        if (state == State.CLOSED) {
            return;
        }
        Throwable cause = Certificates.explain(problem);
        // Port scans and health checks connect and leave.
        boolean unremarkable = socketEnded && !receivedAnything && !context.isClient();
        boolean engineIsOurs = engine != null && (handshake == null || !handshake.isOnWorker());
        byte[] alert = engineIsOurs && !receivedCloseNotify ? engine().takeOutput() : new byte[0];
        stop(cause);
        output.sendAlert(alert);
        failHandshake(cause);
        if (!unremarkable) {
            ctx().fireExceptionCaught(cause);
        }
        ctx().close();
    }

    void stop(Throwable cause) {
        state = State.CLOSED;
        obeyPauses();
        freeEngine();
        input.clear();
        Ownership.discard(startTlsReply);
        startTlsReply = null;
        output.fail(cause);
    }

    private void freeEngine() {
        noteWaitForWorker(false);
        cancelDeadline();
        if (handshake != null) {
            handshake.abandon();
        } else if (engine != null) {
            engine.free();
        }
        handshake = null;
        engine = null;
    }

    void failHandshake(Throwable cause) {
        applicationProtocol.tryFailure(cause);
        established.tryFailure(cause);
    }

    private void startDeadline(String what) {
        long millis = TimeUnit.MILLISECONDS.convert(context.handshakeTimeout);
        Runnable expire = () -> {
            boolean heldUp = ctx().isReadPaused() && !readsThroughPauses && ownPause == null;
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

    private ChannelHandlerContext ctx() {
        ChannelHandlerContext added = ctx;
        if (added == null) {
            throw new IllegalStateException("The TLS handler is not in a pipeline yet");
        }
        return added;
    }

    private Layer layer() {
        return Objects.requireNonNull(Layer.of(ctx()));
    }

    private TlsEngine engine() {
        return Objects.requireNonNull(engine);
    }
}
