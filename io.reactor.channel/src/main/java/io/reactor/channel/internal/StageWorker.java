package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.spi.MessageSize;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Calls a stage's handler on its executor. It belongs to the loop between batches, and to the executor during one. */
final class StageWorker extends RequestQueue.Request {
    final StageGate gate;
    final AtomicBoolean writabilityDue = new AtomicBoolean();

    /** Messages, and the end of input. */
    long inputsTaken;

    long unreadBytes;
    long pinnedInputBytes;

    /** What the handler has passed on in this batch. */
    long producedBytes;

    volatile boolean closeAsked;

    private final Stage stage;
    private final ChannelHandler handler;
    private final DefaultChannel channel;
    private final ChannelInbox inbox;
    private final StageContext context;
    private final AtomicBoolean batchDue = new AtomicBoolean();
    // Outbound calls go first, and notices pass the input that a pause holds, just as they do on a loop.
    private final ArrayDeque<Object> input = new ArrayDeque<>(4);
    private final ArrayDeque<Notice> notices = new ArrayDeque<>(4);
    private List<Object> batch = List.of();
    // Another thread may read a stale value, which is never that thread itself.
    private @Nullable Thread thread;
    private long messagesGiven;
    private long writtenAtStart;
    private boolean endRequestedAtStart;
    private boolean loopAllowsReads;
    private boolean last;
    private boolean resumeOwed;
    private boolean readCompleteOwed;
    private boolean added;

    StageWorker(Stage stage, DefaultChannel channel) {
        this.stage = stage;
        this.handler = stage.handler;
        this.channel = channel;
        inbox = channel.inbox();
        gate = new StageGate(() -> channel.inbox().execute(stage::reviewLater));
        context = new StageContext(stage, this, channel);
    }

    void prepare(List<Object> work, long bytes, long messagesSoFar, boolean mayRead, boolean isLast) {
        batch = work;
        unreadBytes += bytes;
        messagesGiven = messagesSoFar;
        loopAllowsReads = mayRead;
        last = isLast;
        endRequestedAtStart = channel.lifecycle.endRequested;
        batchDue.set(true);
    }

    /** Returns whether the handler is owed inbound calls. */
    boolean hasInput() {
        return !notices.isEmpty() || (hasReads() && !closeAsked && !last);
    }

    /** Returns whether another batch would get further with no new events. */
    boolean canGoOn() {
        return !notices.isEmpty() || (hasReads() && !gate.isClosed() && !hasStoppedReading());
    }

    boolean isCurrent() {
        return thread == Thread.currentThread();
    }

    /** Called inside the handler's call. */
    boolean hasMoreToRead() {
        return inputsTaken < messagesGiven || handler.hasUnreadInput();
    }

    /** Runs a batch, on the executor, unless another thread has. */
    void work() {
        if (!batchDue.getAndSet(false)) {
            return;
        }
        thread = Thread.currentThread();
        try {
            sortBatch();
            producedBytes = 0;
            writtenAtStart = inbox.totalBytes();
            while (step()) {}
            completeReads();
            resumeOwed |= stage.decodes() && gate.isClosed();
            while (closeAsked && !input.isEmpty()) {
                Ownership.discard(takeInput());
            }
            if (last) {
                finish();
            }
        } finally {
            thread = null;
            inbox.submit(this);
        }
    }

    @Override
    public void run() {
        stage.batchEnded();
    }

    @Override
    void refuse() {
        stage.batchEndedAfterLoop();
    }

    /** The answer to a handler that asks whether to hold its messages back. If so, it is told when to go on. */
    boolean shouldHoldInput() {
        boolean holds = !mayRead();
        if (holds && stage.decodes()) {
            resumeOwed = true;
        }
        return holds;
    }

    void handleError(Throwable cause) {
        try {
            handler.exceptionCaught(context, cause);
        } catch (Throwable e) {
            if (e != cause) {
                e.addSuppressed(cause);
            }
            context.fireExceptionCaught(e);
        }
    }

    private void sortBatch() {
        for (Object work : batch) {
            if (work instanceof Outbound call) {
                if (added) {
                    context.runOutbound(call);
                } else {
                    add(call);
                }
            } else if (work instanceof Notice notice) {
                notices.addLast(notice);
            } else {
                input.addLast(work);
            }
        }
        batch = List.of();
    }

    private void add(Outbound handlerAdded) {
        added = true;
        try {
            handlerAdded.call.deliver(handler, context);
        } catch (Throwable e) {
            closeAsked = true;
            channel.abort(e);
        }
    }

    /** Makes the next call, and returns false if none can be made. */
    private boolean step() {
        Notice notice = notices.peekFirst();
        boolean noticeInTurn = notice != null && !resumeOwed && notice.inputsBefore <= inputsTaken;
        if (!noticeInTurn && hasReads() && mayRead()) {
            read();
        } else if (notice != null && (noticeInTurn || mayPassInput(notice))) {
            completeReads();
            unreadBytes -= MessageSize.charged(notice);
            invoke(notices.removeFirst().event);
        } else {
            return false;
        }
        return true;
    }

    private boolean hasReads() {
        return resumeOwed || !input.isEmpty();
    }

    private boolean mayPassInput(Notice notice) {
        return gate.isClosed() || hasStoppedReading() || (notice.urgent && !loopAllowsReads);
    }

    /** Besides pauses, whatever the loop has yet to act on ends a batch: much output, an edit, or a close. */
    private boolean mayRead() {
        return loopAllowsReads
                && producedBytes + inbox.totalBytes() - writtenAtStart <= channel.options.highWaterBytes
                && !channel.pipeline.isChanging()
                && channel.lifecycle.endRequested == endRequestedAtStart
                && !gate.isClosed()
                && !hasStoppedReading();
    }

    private boolean hasStoppedReading() {
        return last || closeAsked || stage.leaving || !channel.isOpen();
    }

    private Object takeInput() {
        Object next = input.removeFirst();
        inputsTaken++;
        unreadBytes -= MessageSize.charged(next);
        return next;
    }

    private void read() {
        if (resumeOwed) {
            resumeOwed = false;
            readCompleteOwed = true;
            invoke(ChannelHandler::channelReadResumed);
            return;
        }
        Object next = takeInput();
        if (next == Stage.END) {
            completeReads();
            invoke(ChannelHandler::channelInputEnded);
            return;
        }
        readCompleteOwed = true;
        gate.countMessage();
        try {
            handler.channelRead(context, next);
        } catch (Throwable e) {
            handleError(e);
        }
    }

    private void completeReads() {
        if (readCompleteOwed) {
            readCompleteOwed = false;
            invoke(ChannelHandler::channelReadComplete);
        }
    }

    private void invoke(HandlerContext.Event event) {
        try {
            event.deliver(handler, context);
        } catch (Throwable e) {
            handleError(e);
        }
    }

    /** What the handler did not get goes to the next one, behind whatever it hands on itself. */
    private void finish() {
        invoke(ChannelHandler::handlerRemoved);
        while (!input.isEmpty()) {
            context.passOn(takeInput(), !input.isEmpty());
        }
        context.fireChannelReadComplete();
    }

    /** An inbound event that is not input. An urgent one passes input that waits for the loop. */
    record Notice(HandlerContext.Event event, long inputsBefore, boolean urgent) {}

    /** An outbound operation. The first one of all is {@code handlerAdded}. */
    record Outbound(HandlerContext.Event call, @Nullable Promise<Channel> promise, boolean failureAborts, long size) {}
}
