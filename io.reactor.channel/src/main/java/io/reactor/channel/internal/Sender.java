package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The lower half of {@link Output}: it takes the queue to the back end, and ends the output. */
abstract sealed class Sender permits Output {
    private enum State {
        OPEN,
        /** Refusing writes, and sending what is queued. */
        ENDING,
        ENDED
    }

    // After this much in one turn, even a producer whose peer keeps up turns unwritable and lets others run.
    private static final long EARLY_SEND_BYTES_PER_TURN = 1 << 20;

    final DefaultChannel channel;
    final OutboundQueue queue;
    final Writability writability;

    private State state = State.OPEN;
    private boolean sendWanted;
    private boolean sending;
    private boolean inSend;
    private boolean inBatch;
    private long earlySendTurn;
    private long earlySendStart;
    private long lastProgressNanos;
    private @Nullable ProgressWatch watch;
    private @Nullable Throwable endCause;
    private @Nullable IOException sendFailure;
    private boolean endReported;
    private @Nullable Promise<Channel> shutDown;

    Sender(DefaultChannel channel, boolean carriesBytes) {
        this.channel = channel;
        // A stream's pieces are linked however small, and its peer may choose their size.
        int leastMessageBytes = channel.kind == ChannelKind.STREAM ? MessageSize.NOMINAL_BYTES : 0;
        queue = new OutboundQueue(channel.loop.allocator(), carriesBytes, leastMessageBytes);
        writability = new Writability(channel, queue);
    }

    /** Acts on all that has changed, and tells the application. */
    abstract void settle();

    /** Runs the action once no outbound call is under way. */
    abstract void afterCall(Runnable action);

    /** Fails the writes that will never be sent. */
    abstract void dropQueued(boolean reportUnwatched);

    final boolean isOpen() {
        return state == State.OPEN;
    }

    final boolean takesBytes() {
        return state == State.OPEN && queue.carriesBytes;
    }

    final boolean hasEnded() {
        return state == State.ENDED;
    }

    // Sending

    final void wantSend() {
        sendWanted = true;
    }

    /** Returns whether to try the socket now, although nobody has flushed, rather than turn producers away. */
    final boolean shouldSendEarly() {
        return !sending && !sendWanted && writability.isCrossingHighWater() && maySendEarly();
    }

    /** Only for the loop's own flush: one that the application asks for, or that back-pressure needs, must not wait. */
    final void sendInBatchIfPossible() {
        Endpoint endpoint = channel.lifecycle.connection();
        if (sendWanted && !sending && endpoint != null && state == State.OPEN && !queue.isEmpty()) {
            inBatch = !writability.isAboveHighWater() && endpoint.sendInBatch(queue);
            sending = inBatch;
            noteProgress();
        }
    }

    final void sendIfWanted() {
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

    final void sent() {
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

    final void sendFailed(IOException cause) {
        sendFailure = cause;
        endNow(cause);
        dropQueued(true);
        if (channel.lifecycle.isClosing() || channel.input.hasEnded()) {
            channel.lifecycle.finish(cause, false);
        }
    }

    final boolean isSending() {
        return sending;
    }

    final void noteProgress() {
        lastProgressNanos = channel.trafficTimeNanos();
    }

    final long lastProgressNanos() {
        return lastProgressNanos;
    }

    final ProgressWatch watch() {
        if (watch == null) {
            watch = new ProgressWatch(channel);
        }
        return watch;
    }

    // Ending

    /** Refuses further writes, and ends once the queue is sent. Returns false if the output was not open. */
    final boolean beginEnding() {
        if (state != State.OPEN) {
            return false;
        }
        state = State.ENDING;
        writability.end();
        return true;
    }

    final boolean isEnding() {
        return state == State.ENDING;
    }

    final synchronized Promise<Channel> shutDownFuture() {
        if (shutDown == null) {
            shutDown = channel.newPromise();
            if (state == State.ENDED) {
                settleShutDown();
            }
        }
        return shutDown;
    }

    /** Refuses all further output. What is queued waits for {@link #dropQueued}, as the kernel may still have it. */
    final void endNow(@Nullable Throwable cause) {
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

    final Throwable endCause() {
        return endCause != null ? endCause : new ClosedChannelException();
    }

    final @Nullable IOException sendFailure() {
        return sendFailure;
    }

    final boolean wasReported(Throwable cause) {
        return endReported && cause == sendFailure;
    }

    /** Returns true once at most, so that unwatched writes that fail for this one reason are reported once. */
    final boolean claimEndReport() {
        boolean first = !endReported;
        endReported = true;
        return first;
    }

    private boolean maySendEarly() {
        if (earlySendTurn != channel.loop.turnNumber()) {
            earlySendTurn = channel.loop.turnNumber();
            earlySendStart = queue.sentTotal();
        }
        return queue.sentTotal() - earlySendStart < EARLY_SEND_BYTES_PER_TURN;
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
}
