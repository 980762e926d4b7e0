package io.reactor.channel.internal;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.MessageSize;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Stands in the pipeline for a handler that runs on another executor. It gathers that handler's events and hands them to
 * its {@link StageWorker} a batch at a time. The worker reports back through the channel's inbox, behind all that the
 * handler did, so the two sides share no queue and back-pressure has taken effect before the next batch.
 */
@SuppressWarnings("NullAway.Init") // What belongs to the channel is set by handlerAdded.
public final class Stage extends ChannelHandler {
    /** Stands for the end of input in a queue of messages. */
    static final Object END = new Object();

    final ChannelHandler handler;
    final HandlerTraits traits;

    /** Set by the thread that removes this stage, before the loop hears of it. */
    volatile boolean leaving;

    HandlerContext place;
    StageOutlet outlet;

    private final Executor executor;
    private final boolean seesOutput;
    private final Set<ChannelEvent> gatheredIdleEvents = EnumSet.noneOf(ChannelEvent.class);
    private DefaultChannel channel;
    private Stages stages;
    private StageWorker worker;
    private List<Object> gathered = new ArrayList<>();
    private long gatheredBytes;
    private long leftoverBytes;
    private long messagesGathered;
    private long inputsGathered;
    private long queuedWriteBytes;
    private long handlerWriteBytes;
    private boolean workerHasInput;
    private boolean running;
    private final Runnable reviewTask = this::review;
    private boolean reviewDue;
    private boolean unflushed;
    private boolean backlogged;
    private boolean behindOnWrites;
    private boolean removed;
    private boolean removedWhileOpen;
    private boolean finishing;
    private boolean finishingWithInput;

    public Stage(Executor executor, ChannelHandler handler) {
        if (handler instanceof Stage) {
            throw new IllegalArgumentException("The handler has an executor already");
        }
        this.executor = executor instanceof EventExecutorGroup group
                ? group.next()
                : Objects.requireNonNull(executor, "executor");
        this.handler = handler;
        traits = HandlerTraits.of(handler);
        seesOutput = traits.overrides(HandlerTraits.ANY_OUTBOUND);
        HandlerTraits.claim(handler);
    }

    /** Returns the events that the pipeline need not bring here. */
    int ignoredEvents() {
        return seesOutput ? 0 : HandlerTraits.WRITE | HandlerTraits.FLUSH | HandlerTraits.CLOSE;
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return handler.passesTransfer(transfer);
    }

    @Override
    public boolean framesWrites() {
        return handler.framesWrites();
    }

    @Override
    public boolean hasUnreadInput() {
        if (worker == null) {
            return false;
        }
        // A decoder that is at work cannot be asked, so it has told the outlet with each message.
        boolean decoding = running && workerHasInput && decodes();
        return finishingWithInput
                || worker.inputsTaken < messagesGathered
                || outlet.hasMessages()
                || ((decoding || outlet.isReleasing()) && outlet.moreFollows)
                || (!decoding && handler.hasUnreadInput());
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        place = (HandlerContext) ctx;
        channel = (DefaultChannel) ctx.channel();
        outlet = new StageOutlet(channel, place);
        worker = new StageWorker(this, channel);
        stages = Stages.join(channel, this);
        gather(new StageWorker.Outbound(ChannelHandler::handlerAdded, null, true, 0));
        if (channel.kind == ChannelKind.LISTENER) {
            throw new IllegalArgumentException("A listener's handlers must run on its loop, where it accepts");
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (queuedWriteBytes > 0 && channel.isOpen()) {
            // Later writes would now pass these by.
            channel.lifecycle.abort(new IllegalStateException(ctx.name() + " was removed with writes under way"));
        }
        removed = true;
        removedWhileOpen = channel.isOpen();
        if (removedWhileOpen) {
            // The same goes for input, but that can wait.
            channel.input.addPause();
        }
        updateBacklog();
        reviewLater();
        if (running && executor instanceof ExecutorService service && service.isShutdown()) {
            // It may have thrown the batch away.
            Thread.startVirtualThread(worker::work);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        messagesGathered = ++inputsGathered;
        gatherInbound(message);
    }

    /** The worker ends each of its own runs of messages. */
    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {}

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        inputsGathered++;
        gatherInbound(END);
    }

    @Override
    public void channelReadResumed(ChannelHandlerContext ctx) {
        outlet.release();
        reviewLater();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        // A stage that is stuck must not collect one idle event after another.
        boolean idle = isIdleEvent(event);
        if (!idle || gatheredIdleEvents.add((ChannelEvent) event)) {
            gatherNotice(idle, (target, staged) -> target.userEventTriggered(staged, event));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (!channel.isOpen() && !traits.overrides(HandlerTraits.EXCEPTION)) {
            // Later handlers would be gone by the time that it came back.
            ctx.fireExceptionCaught(cause);
        } else {
            gatherNotice(false, (_, _) -> worker.handleError(cause));
        }
    }

    // The channel's state reaches later handlers at once, since they may be removed before a slow stage gets to it.

    @Override
    public void channelRegistered(ChannelHandlerContext ctx) {
        gatherNotice(false, ChannelHandler::channelRegistered);
        ctx.fireChannelRegistered();
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        gatherNotice(false, ChannelHandler::channelActive);
        ctx.fireChannelActive();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        if (!worker.writabilityDue.getAndSet(true)) {
            gatherNotice(true, (target, staged) -> {
                worker.writabilityDue.set(false);
                target.channelWritabilityChanged(staged);
            });
        }
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        gatherNotice(false, ChannelHandler::channelInactive);
        ctx.fireChannelInactive();
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext ctx) {
        gatherNotice(false, ChannelHandler::channelUnregistered);
        ctx.fireChannelUnregistered();
    }

    @Override
    public void bind(ChannelHandlerContext ctx, SocketAddress local, Promise<Channel> promise) {
        if (seesOutput) {
            gatherOutbound(promise, false, 0, (target, staged) -> target.bind(staged, local, promise));
        } else {
            ctx.bind(local, promise);
        }
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        if (seesOutput) {
            gatherOutbound(promise, false, 0, (target, staged) -> target.connect(staged, remote, local, promise));
        } else {
            ctx.connect(remote, local, promise);
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        long size = MessageSize.charged(message);
        unflushed = true;
        gatherOutbound(promise, false, size, (target, staged) -> target.write(staged, message, promise));
        countQueuedWrites(size);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
        if (unflushed) {
            unflushed = false;
            gatherOutbound(null, false, 0, ChannelHandler::flush);
        }
        ctx.flush();
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        if (seesOutput) {
            gatherOutbound(channel.output.shutDownFuture(), false, 0, ChannelHandler::shutdownOutput);
        } else {
            ctx.shutdownOutput();
        }
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        if (seesOutput) {
            gatherOutbound(null, true, 0, ChannelHandler::close);
        } else {
            ctx.close();
        }
    }

    @Override
    public String toString() {
        return handler + " on " + executor;
    }

    /** Idle events tell of the present, so they need not keep their place among messages. */
    static boolean isIdleEvent(Object event) {
        return event instanceof ChannelEvent && event != ChannelEvent.DRAIN;
    }

    /** Returns whether the handler holds input back during a pause. */
    boolean decodes() {
        return traits.overrides(HandlerTraits.READ_RESUMED);
    }

    // For the channel's other stages

    /** Returns whether an inbound event that has come here is not through yet. */
    boolean isBusy() {
        return channel.isOpen() && (gatheredBytes > 0 || workerHasInput || !outlet.isEmpty());
    }

    /** Returns whether a reply may still come out of this stage. */
    boolean owesReplies() {
        return isBusy() || (queuedWriteBytes > 0 && channel.isOpen());
    }

    /** Returns whether closing now would keep a message from some handler. */
    boolean hasInputToLose() {
        return isBusy() && (worker.inputsTaken < messagesGathered || decodes() || place.hasLaterReader());
    }

    boolean isBehindOnWrites() {
        return behindOnWrites;
    }

    /** Returns whether the caller, on the loop, was called by this stage. */
    boolean isCalling() {
        return outlet.isReleasing() || worker.isCurrent();
    }

    // From the worker, on the loop

    void countQueuedWrites(long change) {
        queuedWriteBytes += change;
        countHandlerWrites(0);
        Options options = channel.options;
        boolean behind = options.pauseOnBacklog
                && queuedWriteBytes > (behindOnWrites ? options.lowWaterBytes : options.highWaterBytes);
        if (behind != behindOnWrites) {
            behindOnWrites = behind;
            if (behind) {
                channel.input.addPause();
            } else {
                channel.input.removePause();
            }
        }
    }

    void countHandlerWrites(long change) {
        handlerWriteBytes += change;
        // Changes from two threads may arrive in either order.
        place.setHeldWriteBytes(queuedWriteBytes + Math.max(handlerWriteBytes, 0));
    }

    void batchEnded() {
        running = false;
        leftoverBytes = worker.unreadBytes;
        workerHasInput = worker.hasInput();
        if (finishing) {
            finishingWithInput = false;
            stages.leave(this);
            if (removedWhileOpen) {
                channel.input.removePause();
            }
        } else if (!removed) {
            place.setPinnedInputBytes(worker.pinnedInputBytes);
        }
        reviewLater();
    }

    /** Called on any thread. Nothing else starts a batch any more. */
    void batchEndedAfterLoop() {
        if (!finishing) {
            removed = true;
            startBatch(false);
        }
    }

    /** A task of its own, so that a batch holds all of a turn's events, and never runs inside another call. */
    void reviewLater() {
        if (!reviewDue) {
            reviewDue = true;
            channel.loop.offerOrRun(reviewTask);
        }
    }

    private void review() {
        reviewDue = false;
        outlet.release();
        boolean mayRead = outlet.isEmpty() && !stages.waitsForOutput();
        if (!running && !finishing && (removed || !gathered.isEmpty() || (mayRead && worker.canGoOn()))) {
            startBatch(mayRead);
        }
        updateBacklog();
        stages.review();
    }

    private void updateBacklog() {
        boolean behind =
                !removed && (gatheredBytes + leftoverBytes > channel.options.highWaterBytes || worker.gate.isClosed());
        if (behind != backlogged) {
            backlogged = behind;
            if (behind) {
                stages.holdBefore(place);
            } else {
                stages.letGoBefore(place);
            }
        }
    }

    private void gatherNotice(boolean urgent, HandlerContext.Event event) {
        gatherInbound(new StageWorker.Notice(event, inputsGathered, urgent));
    }

    private void gatherInbound(Object work) {
        gatheredBytes += MessageSize.charged(work);
        gather(work);
        if (work instanceof StageWorker.Notice) {
            // It may be a failed send, which the channel's end waits for.
            reviewLater();
        }
        if (gatheredBytes + leftoverBytes > channel.options.highWaterBytes) {
            updateBacklog();
        }
    }

    private void gatherOutbound(
            @Nullable Promise<Channel> promise, boolean failureAborts, long size, HandlerContext.Event call) {
        gather(new StageWorker.Outbound(call, promise, failureAborts, size));
    }

    private void gather(Object work) {
        gathered.add(work);
        if (!running) {
            reviewLater();
        }
    }

    private void startBatch(boolean mayRead) {
        finishingWithInput = removed && removedWhileOpen && hasUnreadInput();
        running = true;
        finishing = removed;
        workerHasInput |= gatheredBytes > 0;
        outlet.moreFollows = true;
        worker.prepare(gathered, gatheredBytes, messagesGathered, mayRead, finishing);
        gathered = new ArrayList<>(gathered.size());
        gatheredBytes = 0;
        gatheredIdleEvents.clear();
        try {
            executor.execute(worker::work);
        } catch (Throwable refusal) {
            if (!finishing) {
                channel.lifecycle.abort(refusal);
            }
            // The handler must still hear of the end, to free what it holds, and it may block.
            Thread.startVirtualThread(worker::work);
        }
    }
}
