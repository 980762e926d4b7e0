package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.FileSend;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a channel's outbound calls, and sends what they queue.
 *
 * <p>While a call is inside the pipeline, the head only takes notes. Sending, listeners, writability events and error
 * reports wait until the outermost call returns, so no other write can land between the parts of an encoded message.
 */
final class Output {
    private enum State {
        OPEN,
        /** Refusing writes, and sending what is queued. */
        ENDING,
        ENDED
    }

    // After this much in one turn, even a producer whose peer keeps up turns unwritable and lets others run.
    private static final long EARLY_SEND_BYTES_PER_TURN = 1 << 20;

    final OutboundQueue queue;
    final Writability writability;

    /** Replaced, not changed, so that the many channels with none share one empty list. */
    List<Spool> spools = List.of();

    private final DefaultChannel channel;
    private @Nullable Notifier notifier;
    private State state = State.OPEN;
    private boolean inCall;
    private long callStart;
    private boolean inWatchedWrite;
    private boolean needsSettling;
    private boolean reviewDue;
    private boolean sendWanted;
    private boolean sending;
    private boolean inSend;
    private boolean inBatch;
    private long earlySendTurn;
    private long earlySendStart;
    private long lastProgressNanos;
    private long unwatchedEnd;
    // Set while a handler may have an unwatched write, whose place in the queue is not known yet.
    private boolean unwatchedHeld;
    private @Nullable Throwable endCause;
    private @Nullable IOException sendFailure;
    private boolean endReported;
    private @Nullable Promise<Channel> shutDown;
    private @Nullable ProgressWatch watch;

    Output(DefaultChannel channel, boolean carriesBytes) {
        this.channel = channel;
        // A stream's pieces are linked however small, and its peer may choose their size.
        int leastMessageBytes = channel.kind == ChannelKind.STREAM ? MessageSize.NOMINAL_BYTES : 0;
        queue = new OutboundQueue(channel.loop.allocator(), carriesBytes, leastMessageBytes);
        writability = new Writability(channel, queue);
    }

    // Calls entering the pipeline

    void write(HandlerContext from, Object message, @Nullable Promise<Channel> promise) {
        if (inCall) {
            from.passWrite(message, promise);
        } else {
            catchUp();
            admit(from, message, promise);
        }
    }

    /** Runs one write of the application's, as opposed to those that handlers derive from it. */
    void admit(HandlerContext from, Object message, @Nullable Promise<Channel> promise) {
        if (writability.isAboveHighWater() && !enforceLimit()) {
            Ownership.discard(message);
            failLater(promise, writability.limitExceeded());
            settle();
            return;
        }
        long start = enter();
        long before = queue.bytes() + writability.heldByHandlers;
        inWatchedWrite = promise != null;
        try {
            from.passWrite(message, promise);
        } finally {
            inWatchedWrite = false;
            inCall = false;
        }
        if (promise == null) {
            unwatchedEnd = queue.queuedTotal() != start ? queue.queuedTotal() : unwatchedEnd;
            unwatchedHeld |= callStart != start;
        }
        // A write that ends the output is settled right here, which spares most streams a visit from the loop.
        if (state == State.OPEN || !needsSettling) {
            reviewLater();
        }
        if (needsSettling || writability.isAboveHighWater()) {
            writability.noteMessageSize(queue.bytes() + writability.heldByHandlers - before);
            settle();
        }
    }

    void flush(HandlerContext from) {
        if (inCall) {
            from.passFlush();
        } else {
            catchUp();
            flushNow(from);
        }
    }

    void flushNow(HandlerContext from) {
        flushHandlers(from);
        settle();
    }

    /** Runs any other outbound operation. */
    void call(Runnable operation) {
        if (inCall) {
            operation.run();
            return;
        }
        enter();
        try {
            operation.run();
        } finally {
            inCall = false;
        }
        reviewLater();
        settle();
    }

    boolean isInCall() {
        return inCall;
    }

    /** Lets what other threads asked for earlier go first. */
    void catchUp() {
        ChannelInbox inbox = channel.inboxIfAny();
        if (inbox != null && !inCall) {
            inbox.drain();
        }
    }

    /** Has the loop flush and settle this channel before it sleeps. */
    void reviewLater() {
        if (!reviewDue) {
            reviewDue = true;
            channel.loop.flushSoon(channel);
        }
    }

    void review() {
        reviewDue = false;
        try {
            flushHandlers(channel.pipeline.tail);
            sendInBatchIfPossible();
            settle();
        } catch (Throwable e) {
            channel.lifecycle.abort(e);
        }
    }

    // Calls arriving at the head

    void enqueue(Object message, @Nullable Promise<Channel> promise) {
        if (state != State.OPEN) {
            Ownership.discard(message);
            failBecauseEnded(promise);
            return;
        }
        try {
            queue.add(message, promise);
        } catch (MemoryLimitException | OutOfMemoryError e) {
            channel.lifecycle.abort(e);
            failBecauseEnded(promise);
        }
    }

    boolean takesBytes() {
        return state == State.OPEN && queue.carriesBytes;
    }

    void requestSend() {
        sendWanted = true;
        needsSettling = true;
    }

    /** A handler has kept part of this call's output, which counts as much as if it had been queued. */
    void noteBytesTaken() {
        callStart = -1;
    }

    void enforceLimitBetweenCalls() {
        if (!inCall) {
            enforceLimit();
        }
    }

    /** Fails an operation that a handler threw from. */
    void fail(@Nullable Promise<Channel> promise, Throwable cause) {
        boolean leftAHole = queue.queuedTotal() != callStart || cause instanceof MemoryLimitException;
        boolean aborts = leftAHole && channel.isOpen() && !channel.kind.survivesErrors();
        if (aborts) {
            channel.lifecycle.abort(cause);
        }
        if (!aborts || promise != null) {
            failLater(promise, cause);
        }
    }

    void failLater(@Nullable Promise<Channel> promise, Throwable cause) {
        channel.countFailedDatagram();
        afterCall(
                promise != null
                        ? () -> promise.tryFailure(cause)
                        : () -> channel.pipeline.head.fireExceptionCaught(cause));
    }

    /** Queues a file that goes straight to the socket. */
    void enqueueFile(TransferSource file, @Nullable Promise<Channel> promise) {
        LongConsumer onProgress =
                file.listener() == null ? _ -> {} : sent -> notifier().addProgress(() -> file.reportProgress(sent));
        enqueue(new FileSend(Objects.requireNonNull(file.file()), file.offset(), file.length(), onProgress), promise);
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    void afterCall(Runnable action) {
        notifier().add(action);
        needsSettling = true;
    }

    // Ending

    synchronized Promise<Channel> shutDownFuture() {
        if (shutDown == null) {
            shutDown = channel.newPromise();
            if (state == State.ENDED) {
                settleShutDown();
            }
        }
        return shutDown;
    }

    void endAfterQueued() {
        if (state == State.OPEN) {
            state = State.ENDING;
            writability.end();
            requestSend();
        }
    }

    /** Refuses all further output. What is queued waits for {@link #dropQueued}, as the kernel may still have it. */
    void endNow(@Nullable Throwable cause) {
        if (state != State.ENDED) {
            markEnded(cause != null ? cause : new ClosedChannelException());
            // The life cycle reports a cause of its own.
            endReported = cause != null && cause != sendFailure;
        }
        sending = false;
        if (watch != null) {
            channel.loop.timers().remove(watch);
        }
    }

    void dropQueued(boolean reportUnwatched) {
        while (!spools.isEmpty()) {
            call(spools.getFirst()::cancel);
        }
        if (reportUnwatched && (unwatchedEnd > queue.sentTotal() || (unwatchedHeld && !queue.isEmpty()))) {
            failBecauseEnded(null);
        }
        for (Promise<Channel> promise : queue.clear()) {
            failBecauseEnded(promise);
        }
        settle();
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    Throwable endCause() {
        return endCause != null ? endCause : new ClosedChannelException();
    }

    @Nullable
    IOException sendFailure() {
        return sendFailure;
    }

    boolean wasReported(Throwable cause) {
        return endReported && cause == sendFailure;
    }

    // Sending

    void begin() {
        if (!queue.isEmpty() || state == State.ENDING) {
            reviewLater();
        }
    }

    void sent() {
        sending = !queue.isEmpty();
        noteProgress();
        if (inBatch && sending) {
            watch().start();
        }
        inBatch = false;
        if (!inSend) {
            settle();
        }
    }

    void sendFailed(IOException cause) {
        sendFailure = cause;
        endNow(cause);
        dropQueued(true);
        if (channel.lifecycle.isClosing() || channel.input.hasEnded()) {
            channel.lifecycle.finish(cause, false);
        }
    }

    boolean isSending() {
        return sending;
    }

    void noteProgress() {
        lastProgressNanos = channel.trafficTimeNanos();
    }

    long lastProgressNanos() {
        return lastProgressNanos;
    }

    ProgressWatch watch() {
        if (watch == null) {
            watch = new ProgressWatch(channel);
        }
        return watch;
    }

    private Notifier notifier() {
        if (notifier == null) {
            notifier = new Notifier(channel, queue, writability);
        }
        return notifier;
    }

    private long enter() {
        inCall = true;
        callStart = queue.queuedTotal();
        return callStart;
    }

    private void flushHandlers(HandlerContext from) {
        enter();
        try {
            from.passFlush();
        } finally {
            inCall = false;
        }
        if (unwatchedHeld && writability.heldByHandlers == 0) {
            unwatchedHeld = false;
            unwatchedEnd = queue.queuedTotal();
        }
    }

    /** Returns false if the write is to be refused while the channel goes on. */
    private boolean enforceLimit() {
        if (state == State.OPEN && writability.isOverLimit()) {
            flushHandlers(channel.pipeline.tail);
            sendIfWanted();
            if (writability.isOverLimit()) {
                if (channel.kind == ChannelKind.DATAGRAM) {
                    return false;
                }
                channel.lifecycle.abort(writability.limitExceeded());
            }
        }
        return true;
    }

    private void settle() {
        needsSettling = false;
        if (!sending && !sendWanted && writability.isCrossingHighWater() && maySendEarly()) {
            flushHandlers(channel.pipeline.tail);
        }
        sendIfWanted();
        if (channel.kind != ChannelKind.STREAM) {
            queue.reportTo(channel.loop.meter);
        }
        writability.update();
        for (int i = 0; i < spools.size(); i++) {
            spools.get(i).readIfThereIsRoom();
        }
        if (notifier != null || queue.hasSentPromises() || writability.hasNews()) {
            notifier().deliver();
        }
    }

    private boolean maySendEarly() {
        if (earlySendTurn != channel.loop.turnNumber()) {
            earlySendTurn = channel.loop.turnNumber();
            earlySendStart = queue.sentTotal();
        }
        return queue.sentTotal() - earlySendStart < EARLY_SEND_BYTES_PER_TURN;
    }

    /** Only for the loop's own flush: one that the application asks for, or that back-pressure needs, must not wait. */
    private void sendInBatchIfPossible() {
        Endpoint endpoint = channel.lifecycle.connection();
        if (sendWanted && !sending && endpoint != null && state == State.OPEN && !queue.isEmpty()) {
            inBatch = !writability.isAboveHighWater() && endpoint.sendInBatch(queue);
            sending = inBatch;
            noteProgress();
        }
    }

    private void sendIfWanted() {
        Endpoint endpoint = channel.lifecycle.connection();
        boolean wanted = sendWanted;
        sendWanted = false;
        if (endpoint == null || state == State.ENDED) {
            return;
        }
        if (wanted && !sending && !queue.isEmpty()) {
            sending = true;
            noteProgress();
            inSend = true;
            try {
                endpoint.send(queue);
            } finally {
                inSend = false;
            }
            if (sending) {
                watch().start();
            }
        }
        if (state == State.ENDING && queue.isEmpty()) {
            shutDown(endpoint);
        }
    }

    private void shutDown(Endpoint endpoint) {
        try {
            // A socket that is about to be closed tells its peer just the same.
            if (!(queue.carriesBytes && channel.input.hasEnded())) {
                endpoint.shutdownOutput();
            }
            markEnded(null);
            channel.lifecycle.closeIfBothDirectionsEnded();
        } catch (IOException e) {
            sendFailed(e);
        }
    }

    private synchronized void markEnded(@Nullable Throwable cause) {
        endCause = cause;
        state = State.ENDED;
        writability.end();
        if (shutDown != null) {
            afterCall(this::settleShutDown);
        }
    }

    private void settleShutDown() {
        Promise<Channel> promise = Objects.requireNonNull(shutDown);
        if (endCause == null) {
            promise.trySuccess(channel);
        } else {
            promise.tryFailure(endCause);
        }
    }

    /** Unwatched writes that fail for this one reason are reported once. */
    void failBecauseEnded(@Nullable Promise<Channel> promise) {
        if (promise != null) {
            Throwable cause = endCause();
            afterCall(() -> promise.tryFailure(cause));
        } else if (!endReported && !inWatchedWrite) {
            endReported = true;
            Throwable cause = endCause();
            afterCall(() -> channel.pipeline.head.fireExceptionCaught(cause));
        }
    }
}
