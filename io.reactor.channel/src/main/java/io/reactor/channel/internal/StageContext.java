package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.MessageSize;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The context of a handler that runs on another executor. */
final class StageContext implements CodecContext {
    private final Stage stage;
    private final StageWorker worker;
    private final HandlerContext place;
    private final DefaultChannel channel;
    private final AtomicLong heldWriteBytes = new AtomicLong();
    // Set during an outbound call. Another thread may read a stale value, which is never that thread itself.
    private @Nullable Thread collector;
    private final List<Step> collected = new ArrayList<>(0);

    StageContext(Stage stage, StageWorker worker, DefaultChannel channel) {
        this.stage = stage;
        this.worker = worker;
        this.place = stage.place;
        this.channel = channel;
    }

    /** What the call passes on reaches the loop as one, so that no other write lands between a header and its body. */
    void runOutbound(StageWorker.Outbound outbound) {
        collector = Thread.currentThread();
        try {
            outbound.call().deliver(stage.handler, this);
        } catch (Throwable e) {
            collected.add(new Step(null, outbound.promise(), () -> fail(outbound, e)));
        }
        collected.addFirst(new Step(null, null, () -> stage.countQueuedWrites(-outbound.size())));
        submitCollected();
        collector = null;
    }

    void passOn(Object input, boolean moreFollows) {
        channel.inbox().submit(StageOutlet.carriedBy(input), null, () -> {
            if (!stage.outlet.pass(input, moreFollows)) {
                stage.reviewLater();
            }
        });
    }

    @Override
    public Channel channel() {
        return channel;
    }

    @Override
    public String name() {
        return place.name();
    }

    @Override
    public String toString() {
        return place.toString();
    }

    @Override
    public void fireChannelRead(Object message) {
        Ownership.handOn(message);
        worker.producedBytes += MessageSize.charged(message);
        passOn(message, worker.isCurrent() && worker.hasMoreToRead());
    }

    @Override
    public void fireChannelReadComplete() {
        passOn(StageOutlet.READ_COMPLETE, false);
    }

    @Override
    public void fireChannelInputEnded() {
        passOn(Stage.END, false);
    }

    @Override
    public void fireUserEventTriggered(Object event) {
        if (Stage.isIdleEvent(event)) {
            place.fireUserEventTriggered(event);
        } else {
            Ownership.handOn(event);
            worker.producedBytes += MessageSize.charged(event);
            passOn(new StageOutlet.UserEvent(event), false);
        }
    }

    @Override
    public void fireExceptionCaught(Throwable cause) {
        place.fireExceptionCaught(cause);
    }

    // The stage has passed these five on already.

    @Override
    public void fireChannelRegistered() {}

    @Override
    public void fireChannelActive() {}

    @Override
    public void fireChannelWritabilityChanged() {}

    @Override
    public void fireChannelInactive() {}

    @Override
    public void fireChannelUnregistered() {}

    @Override
    public ReadPause pauseReads() {
        return worker.gate.pause();
    }

    @Override
    public boolean isReadPaused() {
        return worker.shouldHoldInput();
    }

    @Override
    public void runAsWrite(Runnable task) {
        task.run();
    }

    @Override
    public void announceClose() {
        channel.lifecycle.endRequested = true;
    }

    @Override
    public void setPinnedInputBytes(long bytes) {
        worker.pinnedInputBytes = bytes;
    }

    @Override
    public void setHeldWriteBytes(long bytes) {
        HandlerContext.checkHeldBytes(bytes);
        long change = bytes - heldWriteBytes.getAndSet(bytes);
        if (change != 0) {
            channel.onLoop(() -> stage.countHandlerWrites(change));
        }
    }

    @Override
    public void write(Object message) {
        write(message, null);
    }

    @Override
    public Future<Channel> writeWithFuture(Object message) {
        Promise<Channel> promise = channel.newPromise();
        write(message, promise);
        return awaitable(promise);
    }

    @Override
    public void write(Object message, @Nullable Promise<Channel> promise) {
        if (collector == Thread.currentThread()) {
            Ownership.handOn(message);
            collected.add(new Step(message, promise, () -> place.passWrite(message, promise)));
        } else {
            if (channel.loop.inEventLoop()) {
                // The inbox counts the writes of other threads.
                worker.producedBytes += MessageSize.charged(message);
            }
            if (worker.isCurrent() && channel.output.queue.carriesBytes && MessageSize.isUnknown(message)) {
                worker.producedBytes += channel.options.highWaterBytes / MessageSize.MAX_UNKNOWN_AHEAD;
            }
            place.write(message, promise);
        }
    }

    @Override
    public Buffer reserve(int bytes) {
        return channel.allocator().allocate(bytes);
    }

    @Override
    public void commit(Buffer reserved, @Nullable Promise<Channel> promise) {
        write(reserved, promise);
    }

    @Override
    public void flush() {
        perform(null, place::flush);
    }

    @Override
    public void bind(SocketAddress local, Promise<Channel> promise) {
        perform(promise, () -> place.bind(local, promise));
    }

    @Override
    public void connect(SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        perform(promise, () -> place.connect(remote, local, promise));
    }

    @Override
    public Future<Channel> shutdownOutput() {
        perform(null, place::shutdownOutput);
        return awaitable(channel.output.shutDownFuture());
    }

    @Override
    public Future<Channel> close() {
        worker.closeAsked = true;
        perform(null, place::close);
        return awaitable(channel.closeFuture());
    }

    /** The handler may wait for a future that it is given, so nothing that it needs can stay behind. */
    private Future<Channel> awaitable(Future<Channel> future) {
        if (collector == Thread.currentThread()) {
            submitCollected();
        }
        return future;
    }

    private void submitCollected() {
        List<Step> steps = List.copyOf(collected);
        collected.clear();
        channel.inbox().submit(new RequestQueue.Request() {
            @Override
            public void run() {
                channel.output.call(() -> steps.forEach(step -> step.action.run()));
            }

            @Override
            void refuse() {
                steps.forEach(step -> refuse(step.message, step.promise));
            }
        });
    }

    private void perform(@Nullable Promise<Channel> promise, Runnable operation) {
        if (collector == Thread.currentThread()) {
            collected.add(new Step(null, promise, operation));
        } else {
            operation.run();
        }
    }

    private void fail(StageWorker.Outbound outbound, Throwable cause) {
        if (outbound.failureAborts()) {
            channel.lifecycle.abort(cause);
        } else {
            channel.output.fail(outbound.promise(), cause);
        }
    }

    private record Step(@Nullable Object message, @Nullable Promise<Channel> promise, Runnable action) {}
}
