package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The last handler of a blocking connection: it keeps messages, and the way the channel ended, for a thread to take. */
public final class Mailbox extends ChannelHandler {
    private final Consumer<Mailbox> onActive;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final ArrayDeque<Object> messages = new ArrayDeque<>(4);
    private final AtomicInteger writesOfUnknownSize = new AtomicInteger();

    @SuppressWarnings("NullAway.Init") // Set by handlerAdded, before any other thread has this.
    private DefaultChannel channel;

    private long bytes;
    private boolean pausing;
    private @Nullable Object lent;
    private int lentMark;
    private boolean virtualReaderWaits;
    private boolean started;
    private boolean inputEnded;
    private boolean closed;
    private volatile boolean failureThrown;
    private volatile boolean abandoned;
    private volatile boolean outputEnded;
    private volatile boolean draining;
    private volatile @Nullable Throwable failure;
    // Set while writability says nothing, because the loop has yet to encode what was written.
    private volatile boolean aheadOfLoop;

    public Mailbox(Consumer<Mailbox> onActive) {
        this.onActive = onActive;
    }

    /** Keeps the type of an I/O error, which callers catch by. */
    public static IOException asIoException(Throwable cause) {
        return cause instanceof IOException same ? same : new IOException(cause.toString(), cause);
    }

    // On the loop

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        channel = (DefaultChannel) ctx.channel();
        // Writers wait instead, and a thread that reads beside them must be able to go on.
        channel.setOption(ChannelOption.PAUSE_ON_BACKLOG, false);
        if (channel.isActive()) {
            start();
        }
    }

    @Override
    public boolean hasUnreadInput() {
        lock.lock();
        try {
            return !messages.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        start();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        boolean wakesInBatch;
        lock.lock();
        try {
            if (abandoned || closed) {
                Ownership.discard(message);
                return;
            }
            messages.addLast(message);
            bytes += MessageSize.charged(message);
            if (!pausing && bytes > channel.options.highWaterBytes) {
                pausing = true;
                channel.input.addPause();
            }
            wakesInBatch = virtualReaderWaits;
            if (!wakesInBatch) {
                changed.signal();
            }
            virtualReaderWaits = false;
        } finally {
            lock.unlock();
        }
        if (wakesInBatch) {
            channel.loop.readerWakeUps().add(this);
        }
    }

    /** Called on any thread. */
    void wakeReader() {
        change(() -> {});
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        change(() -> inputEnded = failure == null);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN) {
            draining = true;
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (abandoned || !started) {
            ctx.fireExceptionCaught(cause);
            return;
        }
        if (failure == null) {
            failure = cause;
        }
        TailHandler.closeAfter(channel, cause);
    }

    /** A reader need not wait while the channel lingers. */
    @Override
    public void close(ChannelHandlerContext ctx) {
        endInput();
        ctx.close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        // A stream's codec keeps the end to itself, or handlers would close before they have answered.
        if (channel.kind == ChannelKind.STREAM && channel.input.hasDeliveredEnd() && !channel.lifecycle.endedBadly()) {
            change(() -> inputEnded |= failure == null && !closed);
        }
        endInput();
        if (!started) {
            abandon();
        }
    }

    @Override
    public String toString() {
        return "the blocking view";
    }

    // On the application's threads

    public @Nullable Object take(long timeoutNanos) throws IOException, InterruptedException {
        beginRead();
        try {
            if (!awaitMessage(timeoutNanos)) {
                return null;
            }
            Object message = messages.removeFirst();
            countTaken(MessageSize.charged(message));
            lent = message;
            lentMark = Ownership.mark(message);
            return message;
        } finally {
            lock.unlock();
        }
    }

    /** Returns at least one byte, or -1 at the end. */
    public int takeBytes(byte[] target, int offset, int length, long timeoutNanos)
            throws IOException, InterruptedException {
        beginRead();
        try {
            int done = 0;
            while (done == 0 || (done < length && messages.peekFirst() instanceof Buffer)) {
                if (!awaitMessage(timeoutNanos)) {
                    return -1;
                }
                done += takeFromFirst(target, offset + done, length - done);
            }
            return done;
        } finally {
            lock.unlock();
        }
    }

    public int availableBytes() {
        lock.lock();
        try {
            return messages.peekFirst() instanceof Buffer first ? first.readableBytes() : 0;
        } finally {
            lock.unlock();
        }
    }

    public void awaitRoom(long timeoutNanos) throws IOException, InterruptedException {
        SerialExecutor.checkMayWaitFor(channel.loop);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (failure != null || abandoned || outputEnded) {
            throw whyClosed();
        }
        if (!aheadOfLoop && channel.isWritable()) {
            return;
        }
        Future<Channel> room = channel.whenWritable();
        try {
            room.get(timeoutNanos, TimeUnit.NANOSECONDS);
            aheadOfLoop = false;
        } catch (ExecutionException e) {
            failureThrown = true;
            throw asIoException(Objects.requireNonNull(e.getCause()));
        } catch (TimeoutException e) {
            throw timedOut("no room to write", timeoutNanos);
        } finally {
            room.cancel(false);
        }
    }

    public void send(Object message) {
        boolean sizeUnknown = channel.output.queue.carriesBytes && MessageSize.isUnknown(message);
        channel.write(message);
        if (sizeUnknown && writesOfUnknownSize.incrementAndGet() % MessageSize.MAX_UNKNOWN_AHEAD == 0) {
            aheadOfLoop = true;
        }
    }

    public boolean isDraining() {
        return draining;
    }

    public void endOutput() {
        outputEnded = true;
        channel.shutdownOutput();
    }

    /** A reset, so that the peer cannot take half an answer for a whole one. */
    public void sessionFailed(Throwable cause) {
        failureThrown = true;
        Unhandled.BY_DEFAULT.error(channel, cause);
        channel.flush();
        channel.abort();
    }

    /** Closes gracefully, and logs a failure that no call was left to throw. */
    public void closeChannel() {
        abandon();
        Throwable cause = failure;
        if (cause != null && !failureThrown) {
            failureThrown = true;
            Unhandled.BY_DEFAULT.error(channel, cause);
        }
        channel.close();
    }

    /** Nobody will read any more. */
    public void abandon() {
        change(() -> {
            abandoned = true;
            reclaimLent();
            discardMessages();
        });
    }

    /** Takes the lock, once a switch of protocol that the caller has asked for has been made or refused. */
    private void beginRead() throws InterruptedException {
        SerialExecutor.checkMayWaitFor(channel.loop);
        if (channel.pipeline.isChanging()) {
            Promise<Channel> caughtUp = channel.newPromise();
            channel.onLoop(caughtUp, () -> caughtUp.trySuccess(channel));
            try {
                caughtUp.get();
            } catch (ExecutionException loopEnded) {
                // The channel is closed, which the read finds out.
            }
        }
        lock.lockInterruptibly();
        reclaimLent();
        if (channel.pipeline.wasRefused()) {
            discardMessages();
        }
    }

    private void discardMessages() {
        messages.forEach(Ownership::discard);
        messages.clear();
        countTaken(bytes);
    }

    private void endInput() {
        change(() -> {
            closed = true;
            resumeReads();
        });
    }

    private void resumeReads() {
        if (pausing) {
            pausing = false;
            channel.inbox().execute(channel.input::removePause);
        }
    }

    private void start() {
        if (!started) {
            started = true;
            onActive.accept(this);
        }
    }

    private int takeFromFirst(byte[] target, int offset, int length) throws IOException {
        if (!(messages.getFirst() instanceof Buffer first)) {
            throw new IOException("A stream needs Buffers, but the pipeline gave a "
                    + messages.getFirst().getClass().getName());
        }
        long charged = MessageSize.charged(first);
        int part = Math.min(length, first.readableBytes());
        first.readBytes(target, offset, part);
        if (first.isReadable()) {
            countTaken(charged - MessageSize.charged(first));
        } else {
            Ownership.discard(messages.removeFirst());
            countTaken(charged);
        }
        return part;
    }

    /** Returns false at the end of input. */
    private boolean awaitMessage(long timeoutNanos) throws IOException, InterruptedException {
        long leftNanos = timeoutNanos;
        while (messages.isEmpty()) {
            if (inputEnded && !abandoned && !channel.pipeline.wasRefused()) {
                return false;
            }
            if (closed || abandoned) {
                throw whyClosed();
            }
            if (leftNanos <= 0) {
                throw timedOut("nothing to read", timeoutNanos);
            }
            virtualReaderWaits = Thread.currentThread().isVirtual();
            if (timeoutNanos == Nanos.FOREVER) {
                changed.await();
            } else {
                leftNanos = changed.awaitNanos(leftNanos);
            }
        }
        return true;
    }

    private void countTaken(long taken) {
        bytes -= taken;
        if (pausing && bytes <= channel.options.lowWaterBytes) {
            resumeReads();
        }
    }

    private void reclaimLent() {
        if (lent != null) {
            Ownership.releaseUnlessHandedOn(lent, lentMark);
            lent = null;
        }
    }

    private void change(Runnable edit) {
        lock.lock();
        try {
            edit.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private IOException whyClosed() {
        Throwable cause = failure;
        if (cause == null || abandoned) {
            return new ClosedChannelException();
        }
        failureThrown = true;
        return asIoException(cause);
    }

    private SocketTimeoutException timedOut(String what, long timeoutNanos) {
        return new SocketTimeoutException(
                channel + " had " + what + " for " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
    }
}
