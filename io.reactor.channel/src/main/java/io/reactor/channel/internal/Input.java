package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.Timer;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes received messages to the pipeline, in batches, and holds them and the end of input back during a pause. */
final class Input {
    private static final long RETRY_MILLIS = 100;

    /** Pauses that are lifted until one message arrives. Null while there are none, which each hop checks. */
    @Nullable
    List<Pause> awaitingOne;

    long pinnedBytes;
    long receivedBytes;

    @Nullable
    Acceptor acceptor;

    /** Null until the first stage is added. */
    @Nullable
    Stages stages;

    /** Set while a link waits for the input that lies before an end which came earlier. */
    @Nullable
    Relay relayAwaitingEnd;

    private final DefaultChannel channel;

    private int pauses;
    // The pauses that hold only what comes before a stage.
    private int backlogs;
    // Stays set after the last pause, until handlers have passed on what they held.
    private boolean holding;
    private boolean resumeDue;
    // Set while the first handler that could hold input needs it for itself.
    private boolean throughPauses;
    private @Nullable ArrayDeque<Object> held;
    private boolean inBatch;
    private boolean discarding;
    private boolean discardedRecently;
    private boolean peerEnded;
    // Also set, before the socket ends, when a handler has found the end in the stream.
    private boolean endDelivered;
    private boolean deliveringEnd;
    // Set while a stage may have input, so that the end has not come through the whole pipeline.
    private boolean endInStages;
    private @Nullable IOException failure;
    private boolean starved;
    private long lastReceiveNanos;

    Input(DefaultChannel channel) {
        this.channel = channel;
    }

    void begin() {
        askForMore();
    }

    boolean isPaused() {
        return pauses > 0 || discarding;
    }

    /** Unlike {@link #isPaused}, this does not change until a pause that was lifted has had its effect. */
    boolean isReading() {
        return !holding && !discarding;
    }

    boolean isPausedAt(HandlerContext context) {
        return pauses > backlogs
                || discarding
                || (backlogs > 0 && Objects.requireNonNull(stages).holdsBack(context));
    }

    /** Returns whether the caller is inside a handler's call for input from the peer. */
    boolean isDelivering() {
        return inBatch || deliveringEnd;
    }

    boolean hasPeerEnded() {
        return peerEnded || endDelivered;
    }

    boolean hasDeliveredEnd() {
        return endDelivered;
    }

    /** Returns when something last arrived, or reading last resumed. */
    long lastReceiveNanos() {
        return lastReceiveNanos;
    }

    /** Returns whether nothing more will be delivered because the peer has finished. */
    boolean hasEnded() {
        return (endDelivered && !endInStages) || (hasPeerEnded() && discarding);
    }

    /** Returns the memory of input that handlers have not finished, or have not been given. */
    long heldBytes() {
        Endpoint endpoint = channel.lifecycle.connection();
        return pinnedBytes
                + (endpoint == null ? 0 : endpoint.heldInputBytes())
                + (held == null ? 0 : held.stream().mapToLong(MessageSize::of).sum());
    }

    /** Returns whether it is a shortage of memory that holds input up, which is no fault of the peer's. */
    boolean waitsForRoom() {
        return resumeDue || channel.loop.relief().keepsWaiting(channel);
    }

    /** Returns false, having paused or closed the channel, if memory is too short for more input. */
    boolean hasRoom() {
        return discarding || channel.loop.relief().admitsInput(channel) || throughPauses;
    }

    void received(Object message) {
        starved = false;
        lastReceiveNanos = channel.trafficTimeNanos();
        if (acceptor == null) {
            long bytes = MessageSize.of(message);
            receivedBytes += bytes;
            channel.loop.meter.receivedBytes += channel.kind == ChannelKind.STREAM ? 0 : bytes;
        }
        // A back end that receives ahead has not asked. The pause that this may bring holds the message.
        hasRoom();
        if (discarding) {
            discardedRecently = true;
            discard(message);
        } else if (holding && !(throughPauses && isNothingHeld())) {
            if (held == null) {
                held = new ArrayDeque<>();
            }
            held.addLast(message);
        } else {
            deliver(message);
        }
    }

    void endBatch() {
        if (inBatch) {
            inBatch = false;
            channel.pipeline.head.fireChannelReadComplete();
            channel.loop.flushAfterReadsOf(channel);
        }
    }

    void ended(@Nullable IOException cause) {
        peerEnded = true;
        failure = cause;
        if (!holding || discarding || (throughPauses && isNothingHeld())) {
            deliverEnd();
        }
    }

    /** The stream that this handler unwraps has ended. The socket is still read, so that an error is noticed. */
    void endAt(HandlerContext layer) {
        passEndFrom(layer);
        channel.loop.offerOrRun(this::reviewEnd);
    }

    void readThroughPauses(boolean wanted) {
        throughPauses = wanted;
        if (holding) {
            askForMore();
        }
        if (holding && wanted) {
            channel.loop.offerOrRun(this::deliverThroughPauses);
        }
    }

    void retryLater(Throwable cause) {
        channel.loop.startTimer(Timer.of(this::askForMore), TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
        if (starved) {
            return;
        }
        starved = true;
        if (acceptor != null) {
            channel.pipeline.head.fireExceptionCaught(new SocketException(
                    "Cannot accept, trying again every " + RETRY_MILLIS + " ms: " + cause.getMessage(), cause));
        } else {
            Logs.of(Input.class).warn("{} is waiting for memory: {}", channel, cause.getMessage());
        }
    }

    void addPause() {
        pauses++;
        holding = true;
        askForMore();
    }

    void removePause() {
        // A task, because the caller may be a handler in the middle of an earlier message.
        if (--pauses == backlogs && !resumeDue && !discarding) {
            resumeDue = true;
            channel.loop.offerOrRun(this::resume);
        }
    }

    void addBacklog() {
        backlogs++;
        addPause();
    }

    void removeBacklog() {
        backlogs--;
        removePause();
    }

    /** Takes the next step towards closing, if the peer's end was only waiting for stages. */
    void reviewEnd() {
        if (hasPeerEnded() && !holding) {
            deliverEnd();
        }
        noteHeldInputMoved();
    }

    void noteHeldInputMoved() {
        if (relayAwaitingEnd != null) {
            relayAwaitingEnd.lookForEarlierEnd();
        }
    }

    void messageReached(HandlerContext context) {
        List<Pause> awaiting = Objects.requireNonNull(awaitingOne);
        awaiting.removeIf(pause -> pause.countArrivalAt(context));
        if (awaiting.isEmpty()) {
            awaitingOne = null;
        }
    }

    /** A closing channel keeps reading, because unread input would turn its close into a reset. */
    void discardFromNowOn() {
        discarding = true;
        for (Object message; held != null && (message = held.pollFirst()) != null; ) {
            discard(message);
        }
        askForMore();
    }

    /** Returns whether the peer has sent anything since the last call. */
    boolean takeDiscardedRecently() {
        boolean recently = discardedRecently;
        discardedRecently = false;
        return recently;
    }

    private void resume() {
        channel.output.catchUp();
        resumeDue = false;
        if (pauses > backlogs || discarding) {
            return;
        }
        lastReceiveNanos = channel.trafficTimeNanos();
        // Making room may close this very channel.
        if (!hasRoom() || discarding) {
            return;
        }
        if (channel.isActive() && channel.pipeline.holdsInput()) {
            inBatch = true;
            channel.pipeline.resumeHandlers();
        }
        for (Object message; !isPaused() && held != null && (message = held.pollFirst()) != null; ) {
            deliver(message);
        }
        endBatch();
        holding = pauses > 0 || resumeDue;
        askForMore();
        reviewEnd();
    }

    private void deliverThroughPauses() {
        for (Object message; throughPauses && held != null && (message = held.pollFirst()) != null; ) {
            deliver(message);
        }
        endBatch();
        if (throughPauses && peerEnded) {
            deliverEnd();
        }
    }

    private boolean isNothingHeld() {
        return held == null || held.isEmpty();
    }

    private void deliver(Object message) {
        inBatch = true;
        if (acceptor != null) {
            acceptor.accept(channel, (Endpoint) message);
        } else {
            channel.pipeline.head.passRead(message);
        }
    }

    private void deliverEnd() {
        // On Linux a failed send uses up the socket's error, so that a reset looks like a clean end. On macOS it does
        // not, and the same reset would be reported twice.
        IOException sendFailure = channel.output.sendFailure();
        IOException broken = sendFailure != null ? sendFailure : failure;
        if (broken != null) {
            if (stages == null || discarding || !stages.defersFailure(broken)) {
                channel.lifecycle.finish(broken, false);
            }
            return;
        }
        if (!endDelivered && !discarding) {
            passEndFrom(channel.pipeline.head);
        }
        endInStages = stages != null && stages.isBusy();
        channel.lifecycle.closeIfBothDirectionsEnded();
    }

    private void passEndFrom(HandlerContext origin) {
        boolean wasDelivering = deliveringEnd;
        endDelivered = true;
        endInStages = stages != null;
        deliveringEnd = true;
        origin.fireChannelInputEnded();
        deliveringEnd = wasDelivering;
    }

    private void askForMore() {
        Endpoint endpoint = channel.lifecycle.connection();
        if (endpoint != null && !peerEnded) {
            endpoint.receive(!holding || discarding || throughPauses);
        }
    }

    private static void discard(Object message) {
        if (message instanceof Endpoint accepted) {
            accepted.close(true);
        } else {
            Ownership.discard(message);
        }
    }
}
