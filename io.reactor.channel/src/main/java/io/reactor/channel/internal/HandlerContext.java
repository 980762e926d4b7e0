package io.reactor.channel.internal;

import static io.reactor.channel.internal.HandlerTraits.FLUSH;
import static io.reactor.channel.internal.HandlerTraits.OTHER;
import static io.reactor.channel.internal.HandlerTraits.READ;
import static io.reactor.channel.internal.HandlerTraits.READ_COMPLETE;
import static io.reactor.channel.internal.HandlerTraits.READ_RESUMED;
import static io.reactor.channel.internal.HandlerTraits.WRITE;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.WriteRoom;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A link in the pipeline: it finds the next handler for each event and calls it. */
public final class HandlerContext implements CodecContext {
    final ChannelHandler handler;

    // The ends point at themselves. A removed context keeps its links, so that it can still pass events on.
    HandlerContext previous = this;
    HandlerContext next = this;

    /** Set while a transfer is being fed to this handler. */
    @Nullable
    TransferSpool spool;

    long heldWriteBytes;

    final Output output;

    private final DefaultChannel channel;
    private final ChannelLoop loop;
    private final Input input;
    // Most names are never asked for, so one that is not given is made up from the number on demand.
    private final @Nullable String givenName;
    private final int number;
    // Zero once removed.
    private int mask;
    private @Nullable HandlerContext replacement;
    private long pinnedInputBytes;

    HandlerContext(
            DefaultChannel channel,
            @Nullable String givenName,
            int number,
            ChannelHandler handler,
            HandlerTraits traits) {
        this.channel = channel;
        this.loop = channel.loop;
        this.input = channel.input;
        this.output = channel.output;
        this.givenName = givenName;
        this.number = number;
        this.handler = handler;
        this.mask = traits.mask() & ~(handler instanceof Stage stage ? stage.ignoredEvents() : 0);
    }

    @Override
    public DefaultChannel channel() {
        return channel;
    }

    @Override
    public String name() {
        if (givenName != null) {
            return givenName;
        }
        String type = ownHandler().getClass().getSimpleName();
        return (type.isEmpty() ? "handler" : type) + "#" + number;
    }

    @Override
    public String toString() {
        return name() + " of " + channel;
    }

    // Inbound

    @Override
    public void fireChannelRead(Object message) {
        Ownership.handOn(message);
        if (loop.inEventLoop()) {
            passRead(message);
        } else {
            channel.inbox().submit(message, null, () -> passRead(message));
        }
    }

    void passRead(Object message) {
        HandlerContext target = nextFor(READ);
        if (input.awaitingOne != null) {
            input.messageReached(target);
        }
        try {
            target.handler.channelRead(target, message);
        } catch (Throwable e) {
            target.handleOwn(e);
        }
    }

    @Override
    public void fireChannelReadComplete() {
        fire(READ_COMPLETE, null, ChannelHandler::channelReadComplete);
    }

    @Override
    public void fireChannelRegistered() {
        fire(HandlerTraits.LIFE, null, ChannelHandler::channelRegistered);
    }

    @Override
    public void fireChannelActive() {
        fire(HandlerTraits.LIFE, null, ChannelHandler::channelActive);
    }

    @Override
    public void fireChannelInputEnded() {
        fire(OTHER, null, ChannelHandler::channelInputEnded);
    }

    @Override
    public void fireChannelWritabilityChanged() {
        fire(OTHER, null, ChannelHandler::channelWritabilityChanged);
    }

    @Override
    public void fireChannelInactive() {
        fire(HandlerTraits.LIFE, null, ChannelHandler::channelInactive);
    }

    @Override
    public void fireChannelUnregistered() {
        fire(HandlerTraits.LIFE, null, ChannelHandler::channelUnregistered);
    }

    @Override
    public void fireUserEventTriggered(Object event) {
        Ownership.handOn(event);
        fire(OTHER, event, (target, ctx) -> target.userEventTriggered(ctx, event));
    }

    @Override
    public void fireExceptionCaught(Throwable cause) {
        Objects.requireNonNull(cause, "cause");
        fire(OTHER, null, (_, ctx) -> ((HandlerContext) ctx).handleOwn(cause));
    }

    @Override
    public ReadPause pauseReads() {
        return Pause.begin(channel, this);
    }

    @Override
    public boolean isReadPaused() {
        return input.isPausedAt(this);
    }

    @Override
    public void runAsWrite(Runnable task) {
        output.catchUp();
        output.call(task);
    }

    @Override
    public void announceClose() {
        channel.lifecycle.endRequested = true;
    }

    @Override
    public void setPinnedInputBytes(long bytes) {
        input.pinnedBytes += bytes - pinnedInputBytes;
        pinnedInputBytes = bytes;
    }

    // Outbound

    @Override
    public void write(Object message) {
        write(message, null);
    }

    @Override
    public Future<Channel> writeWithFuture(Object message) {
        Promise<Channel> promise = channel.newPromise();
        write(message, promise);
        return promise;
    }

    @Override
    public void write(Object message, @Nullable Promise<Channel> promise) {
        Ownership.handOn(message);
        if (loop.inEventLoop()) {
            output.write(this, message, promise);
        } else {
            channel.inbox().write(this, message, promise);
        }
    }

    void passWrite(Object message, @Nullable Promise<Channel> promise) {
        previousFor(WRITE).takeWrite(message, promise);
    }

    void takeWrite(Object message, @Nullable Promise<Channel> promise) {
        if (spool != null) {
            spool.holdWrite(message, promise);
        } else if (mask == 0) {
            passWrite(message, promise);
        } else if (message instanceof Transfer transfer && needsChunksOf(transfer)) {
            TransferSpool.start(channel, this, transfer, promise);
        } else {
            invokeWrite(message, promise);
        }
    }

    void invokeWrite(Object message, @Nullable Promise<Channel> promise) {
        try {
            handler.write(this, message, promise);
        } catch (Throwable e) {
            output.fail(promise, e);
        }
    }

    private boolean needsChunksOf(Transfer transfer) {
        if (this != channel.pipeline.head) {
            return !handler.passesTransfer(transfer);
        }
        return !channel.kind.survivesErrors()
                && !(output.queue.carriesBytes && TransferSource.of(transfer).isPlainFile());
    }

    @Override
    public Buffer reserve(int bytes) {
        if (output.takesBytes() && output.isInCall() && output.spools.isEmpty()) {
            HandlerContext target = previousFor(WRITE);
            if (target.handler instanceof HeadHandler) {
                return output.queue.reserve(bytes);
            }
            WriteRoom room = channel.pipeline.writeRoom;
            Buffer lent = room == null ? null : room.reserve(target, bytes);
            if (lent != null) {
                return lent;
            }
        }
        return channel.allocator().allocate(bytes);
    }

    @Override
    public @Nullable ChannelHandler nextWriter() {
        return output.isInCall() && output.spools.isEmpty() ? previousFor(WRITE).handler : null;
    }

    @Override
    public void commit(Buffer reserved, @Nullable Promise<Channel> promise) {
        if (output.queue.isOpenBlock(reserved)) {
            output.queue.commit(promise);
            return;
        }
        WriteRoom room = channel.pipeline.writeRoom;
        if (room == null || !room.commit(reserved, promise)) {
            write(reserved, promise);
        }
    }

    @Override
    public void flush() {
        if (loop.inEventLoop()) {
            output.flush(this);
        } else {
            channel.inbox().execute(() -> output.flushNow(this));
        }
    }

    void passFlush() {
        HandlerContext target = previousFor(FLUSH);
        try {
            target.handler.flush(target);
        } catch (Throwable e) {
            output.fail(null, e);
        }
    }

    @Override
    public void bind(SocketAddress local, Promise<Channel> promise) {
        Operation.open(channel, this, promise, (target, ctx) -> target.bind(ctx, local, promise));
    }

    @Override
    public void connect(SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        Operation.open(channel, this, promise, (target, ctx) -> target.connect(ctx, remote, local, promise));
    }

    @Override
    public Future<Channel> shutdownOutput() {
        return Operation.shutdownOutput(channel, this);
    }

    /** Ends the output without the cost of a future, unless some handler has to hear of it. */
    public boolean tryEndOutput() {
        boolean direct = previous.handler instanceof HeadHandler && output.isInCall() && output.spools.isEmpty();
        if (direct) {
            output.endAfterQueued();
        }
        return direct;
    }

    @Override
    public Future<Channel> close() {
        return Operation.close(channel, this);
    }

    @Override
    public void setHeldWriteBytes(long bytes) {
        checkHeldBytes(bytes);
        channel.onLoop(() -> {
            long counted = mask == 0 ? 0 : bytes;
            if (counted > heldWriteBytes) {
                output.noteBytesTaken();
            }
            if (counted != heldWriteBytes) {
                output.writability.heldByHandlers += counted - heldWriteBytes;
                heldWriteBytes = counted;
                output.reviewLater();
            }
        });
    }

    static void checkHeldBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("Held bytes cannot be negative: " + bytes);
        }
    }

    // For the pipeline

    /** Returns the handler that the application added, which a stage only stands for. */
    ChannelHandler ownHandler() {
        return handler instanceof Stage stage ? stage.handler : handler;
    }

    boolean anyEarlier(Predicate<HandlerContext> test) {
        HandlerContext context = previous;
        while (context != channel.pipeline.head && !test.test(context)) {
            context = context.previous;
        }
        return context != channel.pipeline.head;
    }

    boolean hasLaterReader() {
        return nextFor(READ) != channel.pipeline.tail;
    }

    void markRemoved(@Nullable HandlerContext replacement) {
        mask = 0;
        this.replacement = replacement;
        if (spool != null) {
            // Later writes would now pass the rest of the transfer by.
            channel.lifecycle.abort(new IllegalStateException(name() + " was removed in the middle of a transfer"));
        }
    }

    boolean isRemoved() {
        return mask == 0;
    }

    /** A stage takes every message, to keep its order, even if its handler reads none. */
    boolean readsMessages() {
        return (mask & READ) != 0 && HandlerTraits.of(ownHandler()).overrides(READ);
    }

    boolean holdsInput() {
        return (mask & READ_RESUMED) != 0;
    }

    /** Returns whether this is where messages end up. A decoder is not, even if no handler follows it. */
    boolean isLastReader() {
        HandlerContext tail = channel.pipeline.tail;
        HandlerContext last = tail.previous;
        while (last != channel.pipeline.head && !last.readsMessages()) {
            last = last.previous;
        }
        boolean decodes = HandlerTraits.of(last.ownHandler()).overrides(READ_RESUMED);
        return this == (last.readsMessages() && !decodes ? last : tail);
    }

    void invoke(Event event) {
        try {
            event.deliver(handler, this);
        } catch (Throwable e) {
            handleOwn(e);
        }
    }

    private void handleOwn(Throwable cause) {
        try {
            handler.exceptionCaught(this, cause);
        } catch (Throwable e) {
            if (e != cause) {
                e.addSuppressed(cause);
            }
            if (this == channel.pipeline.tail) {
                Logs.of(HandlerContext.class).error("Cannot handle an error of {}", channel, e);
            } else {
                nextFor(OTHER).handleOwn(e);
            }
        }
    }

    private void fire(int kind, @Nullable Object message, Event event) {
        if (loop.inEventLoop()) {
            nextFor(kind).invoke(event);
        } else {
            channel.inbox().submit(message, null, () -> nextFor(kind).invoke(event));
        }
    }

    private HandlerContext nextFor(int kind) {
        HandlerContext context = mask != 0 ? this : livePredecessor();
        do {
            context = context.next;
        } while ((context.mask & kind) == 0);
        return context;
    }

    HandlerContext previousFor(int kind) {
        HandlerContext context = mask != 0 ? previous : livePredecessor();
        while ((context.mask & kind) == 0) {
            context = context.previous;
        }
        return context;
    }

    /** A removed handler acts as if it stood just after this one. */
    HandlerContext livePredecessor() {
        HandlerContext context = previous;
        while (context.mask == 0) {
            context = context.replacement != null ? context.replacement : context.previous;
        }
        return context;
    }

    boolean holdsOutput() {
        return (mask & FLUSH) != 0 && this != channel.pipeline.head;
    }

    /** A call on one handler. */
    interface Event {
        void deliver(ChannelHandler target, ChannelHandlerContext ctx) throws Exception;
    }
}
