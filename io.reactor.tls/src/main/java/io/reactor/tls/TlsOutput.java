package io.reactor.tls;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.Layer;
import io.reactor.channel.spi.MessageSize;
import io.reactor.channel.spi.UnprovenEnd;
import io.reactor.channel.spi.WriteRoom;
import io.reactor.tls.spi.TlsEngine;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * The outbound half of the handler: it keeps writes, the end of TLS and the close in order while they wait for the peer.
 *
 * <p>Records must leave in the order in which they were encrypted. A write that begins outside an outbound call lets
 * other threads' writes go first, so nothing is encrypted outside one: the inbound half asks for a flush instead.
 */
final class TlsOutput implements WriteRoom {
    private enum Mode {
        /** For the handshake, or for the peer's end of TLS. */
        WAITING,
        ENCRYPTING,
        /** The engine cannot encrypt until more has arrived. */
        INTERRUPTED,
        /** The reply to StartTLS is passing. */
        REPLYING,
        CLEAR,
        FAILED
    }

    private enum Ending {
        SHUT_DOWN,
        CLOSE
    }

    private record Request(Object message, @Nullable Promise<Channel> promise, long bytes) {}

    /** Written to end TLS. With TLS inside TLS, it passes the other handler. */
    static final class EndMarker {}

    final EndMarker endMarker = new EndMarker();

    private final Consumer<Throwable> onFailure;
    private final Runnable onEndSent;
    private @Nullable ChannelHandlerContext ctx;
    private @Nullable TlsEngine engine;
    private @Nullable RecordWriter writer;
    private Mode mode = Mode.WAITING;
    // The writer, while a buffer can go straight to it.
    private @Nullable RecordWriter direct;
    private @Nullable ArrayDeque<Request> held;
    private long heldBytes;
    private boolean replied;
    private boolean endRequested;
    private boolean mayEnd = true;
    private @Nullable Promise<Channel> awaitedEnd;
    private boolean refusing;
    // Why no more is taken: the output has ended or failed, or the peer has closed TLS in both directions.
    private @Nullable Throwable refusal;
    private @Nullable IOException peerRefusal;
    private boolean refusalReported;
    private boolean lostWrites;
    private boolean inputEnded;
    private boolean sentCloseNotify;

    TlsOutput(Consumer<Throwable> onFailure, Runnable onEndSent) {
        this.onFailure = onFailure;
        this.onEndSent = onEndSent;
    }

    void attach(ChannelHandlerContext added) {
        ctx = added;
    }

    boolean writesInTheClear() {
        return endRequested || mode == Mode.REPLYING;
    }

    /** Returns whether a close would lose writes that no future would tell of. */
    boolean holdsUnwatchedWrites() {
        return held != null && held.stream().anyMatch(request -> request.promise == null && request.bytes > 0);
    }

    // Outbound calls

    void write(Object message, @Nullable Promise<Channel> promise) throws IOException {
        if (direct != null && message instanceof Buffer plain) {
            encrypt(direct, plain, promise);
        } else if (refusing) {
            refuse(message, promise, refusal());
        } else if (message == endMarker) {
            if (!mayEnd) {
                throw new SSLException("It is too late to end TLS: the input has ended");
            }
            endRequested = true;
            submit(message, promise);
        } else if (writesInTheClear() || message instanceof EndMarker) {
            submit(message, promise);
        } else if (!(message instanceof Buffer)) {
            Ownership.discard(message);
            throw new IllegalArgumentException("TLS takes only Buffers and Transfers, and no handler encoded this "
                    + message.getClass().getName());
        } else if (peerRefusal != null) {
            lostWrites = true;
            refuse(message, promise, peerRefusal);
        } else {
            submit(message, promise);
        }
    }

    @Override
    public @Nullable Buffer reserve(ChannelHandlerContext target, int bytes) {
        return direct == null || target != ctx ? null : direct.roomFor(bytes);
    }

    @Override
    public boolean commit(Buffer reserved, @Nullable Promise<Channel> promise) {
        if (direct == null || !direct.commit(reserved, promise)) {
            return false;
        }
        Objects.requireNonNull(Layer.of(ctx())).tookBytes();
        return true;
    }

    void flush() {
        if (mode == Mode.REPLYING && replied) {
            // Before the send, whose listeners may write.
            mode = Mode.WAITING;
        }
        performHeld();
        flushRecords();
        ctx().flush();
    }

    void shutDown() {
        end(Ending.SHUT_DOWN);
    }

    void close() {
        boolean owesNothing = held == null || held.stream().allMatch(request -> request.message instanceof Ending);
        if (mode == Mode.WAITING && owesNothing) {
            refuseFromNowOn();
            ctx().close();
        } else {
            ((CodecContext) ctx()).announceClose();
            end(Ending.CLOSE);
        }
    }

    // From the inbound half

    void sendInTheClear(Object reply) throws SSLException {
        mode = Mode.REPLYING;
        ctx().channel().write(reply);
        ctx().channel().flush();
        if (mode == Mode.REPLYING) {
            mode = Mode.WAITING;
            throw new SSLHandshakeException("Cannot start TLS: a handler refused the reply, or held it back");
        }
    }

    /** Safe outside an outbound call while nothing else is being encrypted, as in the handshake. */
    void sendOwnOutputOf(TlsEngine source) {
        if (source.hasOutput()) {
            send(source.takeOutput());
        }
    }

    /** The bytes are not pooled, since a full pool may be what went wrong. */
    void sendAlert(byte[] alert) {
        if (alert.length > 0 && !sentCloseNotify && ctx().channel().isActive()) {
            ctx().writeWithFuture(Buffer.wrap(alert));
        }
    }

    void beginEncrypting(TlsEngine established) {
        engine = established;
        writer = new RecordWriter(ctx(), established);
        mode = Mode.ENCRYPTING;
        reviewDirect();
    }

    /** Lets what was waiting go. */
    void catchUp() {
        if (held != null) {
            ctx().channel().flush();
        }
    }

    /** Holds writes back, or stops doing so. Returns whether that is a change. */
    boolean setInterrupted(boolean interrupted) {
        if (mode != (interrupted ? Mode.ENCRYPTING : Mode.INTERRUPTED)) {
            return false;
        }
        mode = interrupted ? Mode.INTERRUPTED : Mode.ENCRYPTING;
        reviewDirect();
        return true;
    }

    /** The peer's close_notify has arrived. */
    void peerClosed(String protocol) {
        boolean hasHalfClose = protocol.equals("TLSv1.3");
        if (mode == Mode.ENCRYPTING && !sentCloseNotify && (!hasHalfClose || engine().isOutputClosed())) {
            peerRefusal = new SocketException(
                    "The peer has closed TLS in both directions" + (hasHalfClose ? "" : ": TLS 1.2 has no half-close"));
            direct = null;
            lostWrites = !writer().isEmpty();
            writer().fail(peerRefusal);
        }
    }

    void refuseToEnd() {
        mayEnd = false;
    }

    /** All input has been passed on. */
    void inputEnded() {
        inputEnded = true;
        if (lostWrites && !refusalReported) {
            refusalReported = true;
            ctx().fireExceptionCaught(Objects.requireNonNull(peerRefusal));
        }
    }

    boolean isAwaitingPeersEnd() {
        return awaitedEnd != null;
    }

    /** Returns the promise of the end of TLS. */
    Promise<Channel> goOnInTheClear() {
        Promise<Channel> ended = Objects.requireNonNull(awaitedEnd);
        awaitedEnd = null;
        mode = Mode.CLEAR;
        catchUp();
        // In case a later handler kept that flush to itself.
        performHeld();
        return ended;
    }

    /** Fails all that waits, and all later writes. The caller reports the cause, which is null for a plain close. */
    void fail(@Nullable Throwable cause) {
        if (mode == Mode.FAILED) {
            return;
        }
        mode = Mode.FAILED;
        refusal = cause;
        refusalReported = true;
        refuseFromNowOn();
        if (writer != null && !writer.isEmpty()) {
            writer.fail(refusal());
        }
        if (awaitedEnd != null) {
            awaitedEnd.tryFailure(refusal());
        }
        for (Request request = nextHeld(); request != null; request = nextHeld()) {
            Ownership.discard(request.message);
            if (request.promise != null) {
                request.promise.tryFailure(refusal());
            }
        }
    }

    // Keeping order

    private void end(Ending how) {
        refuseFromNowOn();
        submit(how, null);
    }

    private void refuseFromNowOn() {
        direct = null;
        refusing = true;
    }

    /** Most closes refuse nothing, and need not pay for a stack trace. */
    private Throwable refusal() {
        if (refusal == null) {
            refusal = new ClosedChannelException();
        }
        return refusal;
    }

    /** As with a broken socket, unwatched writes are reported once, and do not cut the input short. */
    private void refuse(Object message, @Nullable Promise<Channel> promise, Throwable cause) throws IOException {
        Ownership.discard(message);
        if (promise == null && (refusalReported || (cause == peerRefusal && !inputEnded))) {
            return;
        }
        refusalReported |= promise == null;
        throw cause instanceof IOException known ? known : new IOException(cause);
    }

    private void submit(Object message, @Nullable Promise<Channel> promise) {
        if (held == null) {
            held = new ArrayDeque<>(2);
        }
        direct = null;
        var request = new Request(message, promise, message instanceof Ending ? 0 : MessageSize.charged(message));
        held.addLast(request);
        heldBytes += request.bytes;
        performHeld();
    }

    private void performHeld() {
        if (held == null) {
            return;
        }
        for (Request request; mode != Mode.WAITING && mode != Mode.INTERRUPTED && (request = nextHeld()) != null; ) {
            perform(request.message, request.promise);
        }
        ctx().setHeldWriteBytes(heldBytes);
        reviewDirect();
    }

    private @Nullable Request nextHeld() {
        if (held == null) {
            return null;
        }
        Request request = held.removeFirst();
        heldBytes -= request.bytes;
        if (held.isEmpty()) {
            held = null;
        }
        return request;
    }

    private void reviewDirect() {
        direct = mode == Mode.ENCRYPTING && held == null && !refusing && peerRefusal == null ? writer : null;
    }

    private void perform(Object message, @Nullable Promise<Channel> promise) {
        if (message == Ending.CLOSE) {
            sendCloseNotify();
            ctx().close();
        } else if (message == Ending.SHUT_DOWN) {
            sendCloseNotify();
            ctx().shutdownOutput();
        } else if (message == endMarker) {
            awaitedEnd = promise;
            sendCloseNotify();
            if (mode == Mode.ENCRYPTING) {
                mode = Mode.WAITING;
                onEndSent.run();
            }
        } else if (mode == Mode.ENCRYPTING && message instanceof Buffer plain) {
            encrypt(writer(), plain, promise);
        } else {
            replied = true;
            flushRecords();
            ctx().write(message, promise);
        }
    }

    private void encrypt(RecordWriter target, Buffer plain, @Nullable Promise<Channel> promise) {
        Objects.requireNonNull(Layer.of(ctx())).tookBytes();
        try {
            target.write(plain, promise);
        } catch (Throwable e) {
            onFailure.accept(e);
            if (promise != null) {
                promise.tryFailure(e);
            }
        }
    }

    private void flushRecords() {
        if (mode == Mode.ENCRYPTING && peerRefusal == null && !sentCloseNotify) {
            try {
                writer().flush();
                sendOwnOutputOf(engine());
            } catch (Throwable e) {
                onFailure.accept(e);
            }
        }
    }

    /** It tells the peer that it has had everything, so it is left out if that is not true. */
    private void sendCloseNotify() {
        flushRecords();
        boolean isWhole = !lostWrites && !UnprovenEnd.OF_OUTPUT.isMarked(ctx().channel());
        if (mode == Mode.ENCRYPTING && !sentCloseNotify && isWhole) {
            engine().closeOutput();
            sendAlert(engine().takeOutput());
        }
        sentCloseNotify = true;
    }

    private void send(byte[] bytes) {
        if (bytes.length > 0) {
            ctx().write(ctx().allocator().copyOf(bytes));
        }
    }

    private ChannelHandlerContext ctx() {
        return Objects.requireNonNull(ctx);
    }

    private TlsEngine engine() {
        return Objects.requireNonNull(engine);
    }

    private RecordWriter writer() {
        return Objects.requireNonNull(writer);
    }
}
