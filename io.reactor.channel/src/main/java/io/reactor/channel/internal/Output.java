package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.FileSend;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a channel's outbound calls, and decides when what they queue is sent. It extends {@link Sender}, rather than holding
 * one, to spare each channel an object and each write a load.
 *
 * <p>While a call is inside the pipeline, the head only takes notes. Sending, listeners, writability events and error
 * reports wait until the outermost call returns, so no other write can land between the parts of an encoded message.
 */
final class Output extends Sender {
    /** Replaced, not changed, so that the many channels with none share one empty list. */
    List<TransferSpool> spools = List.of();

    private @Nullable Notifier notifier;
    private boolean inCall;
    private long callStart;
    private boolean inWatchedWrite;
    private boolean needsSettling;
    private boolean reviewDue;
    private long unwatchedEnd;
    // Set while a handler may have an unwatched write, whose place in the queue is not known yet.
    private boolean unwatchedHeld;

    Output(DefaultChannel channel, boolean carriesBytes) {
        super(channel, carriesBytes);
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

    /**
     * Runs one write of the application's, as opposed to those that handlers derive from it.
     *
     * <p>This is too long for the compiler to inline, on purpose. Inlined into a handler, the encoders behind it lie beyond
     * the compiler's depth, and their smallest steps become calls: a small write then takes half as long again.
     */
    void admit(HandlerContext from, Object message, @Nullable Promise<Channel> promise) {
        long before = queue.bytes() + writability.heldByHandlers;
        if (before > channel.options.highWaterBytes) {
            if (!enforceLimit()) {
                Ownership.discard(message);
                failLater(promise, writability.limitExceeded());
                settle();
                return;
            }
            before = queue.bytes() + writability.heldByHandlers;
        }
        long start = enter();
        inWatchedWrite = promise != null;
        try {
            from.passWrite(message, promise);
        } finally {
            inWatchedWrite = false;
            inCall = false;
            if (promise == null) {
                unwatchedEnd = queue.queuedTotal() != start ? queue.queuedTotal() : unwatchedEnd;
                unwatchedHeld |= callStart != start;
            }
            // A write that ends the output is settled right here, which spares most streams a visit from the loop.
            if (!needsSettling || isOpen()) {
                reviewLater();
            }
        }
        long after = queue.bytes() + writability.heldByHandlers;
        if (needsSettling || after > channel.options.highWaterBytes) {
            writability.noteMessageSize(after - before);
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

    /** Called when the channel becomes active. */
    void begin() {
        if (!queue.isEmpty() || isEnding()) {
            reviewLater();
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
        if (!isOpen()) {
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

    /** Queues a file that goes straight to the socket. */
    void enqueueFile(TransferSource file, @Nullable Promise<Channel> promise) {
        LongConsumer onProgress =
                file.listener() == null ? _ -> {} : sent -> notifier().addProgress(() -> file.reportProgress(sent));
        enqueue(new FileSend(Objects.requireNonNull(file.file()), file.offset(), file.length(), onProgress), promise);
    }

    void requestSend() {
        wantSend();
        needsSettling = true;
    }

    void endAfterQueued() {
        if (beginEnding()) {
            requestSend();
        }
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

    // Failures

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
        report(promise, cause);
    }

    void failBecauseEnded(@Nullable Promise<Channel> promise) {
        if (promise != null || (!inWatchedWrite && claimEndReport())) {
            report(promise, endCause());
        }
    }

    @Override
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

    // After the outermost call

    @Override
    void afterCall(Runnable action) {
        notifier().add(action);
        needsSettling = true;
    }

    @Override
    void settle() {
        needsSettling = false;
        if (shouldSendEarly()) {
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

    private void report(@Nullable Promise<Channel> promise, Throwable cause) {
        afterCall(
                promise != null
                        ? () -> promise.tryFailure(cause)
                        : () -> channel.pipeline.head.fireExceptionCaught(cause));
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
        if (isOpen() && writability.isOverLimit()) {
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
}
