package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.MessageSize;
import java.util.ArrayDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Feeds one transfer to a handler in chunks, as there is room for them, and holds back what was written after it. */
final class TransferSpool implements TransferReader.Receiver {
    private final DefaultChannel channel;
    private final HandlerContext target;
    private final Transfer transfer;
    private final TransferSource source;
    private final @Nullable Promise<Channel> promise;
    private final TransferReader reader;
    private ArrayDeque<Held> waiting = new ArrayDeque<>();
    private long fedBytes;
    private @Nullable Promise<Channel> lastChunk;
    private boolean holdsClose;
    private boolean reading;
    private boolean finished;

    private TransferSpool(
            DefaultChannel channel, HandlerContext target, Transfer transfer, @Nullable Promise<Channel> promise) {
        this.channel = channel;
        this.target = target;
        this.transfer = transfer;
        this.source = TransferSource.of(transfer);
        this.promise = promise;
        this.reader = new TransferReader(source, this);
    }

    static void start(
            DefaultChannel channel, HandlerContext target, Transfer transfer, @Nullable Promise<Channel> promise) {
        if (channel.kind == ChannelKind.DATAGRAM) {
            transfer.close();
            channel.output.fail(promise, new IllegalArgumentException("A UDP socket cannot send " + transfer));
            return;
        }
        for (HandlerContext context = target; context != context.previous; context = context.previous) {
            if (context.handler.framesWrites()) {
                transfer.close();
                channel.output.fail(
                        promise,
                        new IllegalArgumentException(
                                transfer + " cannot be one frame of " + context.name() + ", because " + target.name()
                                        + " takes it in chunks. See ChannelHandler.passesTransfer."));
                return;
            }
        }
        if (channel.output.isOpen()) {
            target.spool = new TransferSpool(channel, target, transfer, promise);
            channel.output.spools = Stream.concat(channel.output.spools.stream(), Stream.of(target.spool))
                    .toList();
        } else {
            channel.output.enqueue(transfer, promise);
        }
    }

    void holdWrite(Object message, @Nullable Promise<Channel> held) {
        long size = MessageSize.charged(message);
        channel.output.writability.heldByHandlers += size;
        channel.output.writability.heldBySpools += size;
        waiting.addLast(new Held(size, () -> target.takeWrite(message, held)));
    }

    /** Holds a shutdown or a close. The deadlines of a close run meanwhile, since a stream may block for ever. */
    void holdEnd(boolean isClose, Runnable operation) {
        waiting.addLast(new Held(0, operation));
        if (isClose && !holdsClose) {
            holdsClose = true;
            if (!channel.output.hasEnded()) {
                channel.output.watch().startClosing();
            }
        }
    }

    boolean readsFile() {
        return source.path() != null;
    }

    boolean holdsClose() {
        return holdsClose;
    }

    void readIfThereIsRoom() {
        if (!reading && hasRoomForChunk()) {
            reading = true;
            reader.requestChunk();
        }
    }

    /** Output has ended, so the transfer fails, and so do the writes behind it as they go on. */
    void cancel() {
        finish(channel.output.endCause());
    }

    @Override
    public void chunk(byte[] bytes, int length) {
        channel.onLoop(() -> channel.output.call(() -> feed(bytes, length)));
    }

    @Override
    public void ended(@Nullable Throwable failure) {
        channel.onLoop(() -> channel.output.call(() -> finish(failure)));
    }

    /** Counts only what lies between the target and the peer: what waits behind a transfer cannot move before it. */
    private boolean hasRoomForChunk() {
        long ahead = channel.output.queue.bytes() + target.heldWriteBytes;
        for (HandlerContext context = target; context != context.previous; context = context.previous) {
            if (context.previous.spool != null) {
                return false;
            }
            ahead += context.previous.heldWriteBytes;
        }
        return ahead <= channel.options.highWaterBytes;
    }

    private void feed(byte[] bytes, int length) {
        reading = false;
        if (finished || length == 0) {
            return;
        }
        if (channel.output.hasEnded()) {
            cancel();
            return;
        }
        Buffer chunk;
        try {
            chunk = channel.allocator().allocate(length).writeBytes(bytes, 0, length);
        } catch (RuntimeException e) {
            finish(e);
            return;
        }
        fedBytes += length;
        long total = fedBytes;
        lastChunk = channel.newPromise();
        lastChunk.addListener(this::abortIfFailed).addListener(sent -> {
            if (sent.isSuccess()) {
                source.reportProgress(total);
            }
        });
        target.invokeWrite(chunk, lastChunk);
    }

    private void abortIfFailed(Future<Channel> chunk) {
        if (!chunk.isSuccess() && !channel.output.hasEnded()) {
            channel.lifecycle.abort(chunk.cause());
        }
    }

    private void finish(@Nullable Throwable failure) {
        if (finished) {
            return;
        }
        finished = true;
        reader.cancel();
        transfer.close();
        target.spool = null;
        channel.output.spools =
                channel.output.spools.stream().filter(other -> other != this).toList();
        if (failure != null) {
            if (!channel.output.hasEnded()) {
                channel.lifecycle.abort(failure);
            }
            channel.output.failBecauseEnded(promise);
        } else if (promise != null) {
            completeWithLastChunk(promise);
        }
        releaseWaiting();
    }

    private void releaseWaiting() {
        for (Held held = waiting.poll(); held != null; held = waiting.poll()) {
            channel.output.writability.heldByHandlers -= held.bytes;
            channel.output.writability.heldBySpools -= held.bytes;
            held.action.run();
            if (target.spool != null) {
                handWaitingTo(target.spool);
                return;
            }
        }
    }

    /** The queue moves as a whole, or a long row of transfers would take quadratic time. */
    private void handWaitingTo(TransferSpool successor) {
        successor.waiting.reversed().forEach(waiting::addFirst);
        successor.waiting = waiting;
        successor.holdsClose |= holdsClose;
    }

    private void completeWithLastChunk(Promise<Channel> whole) {
        Promise<Channel> last = lastChunk;
        if (last != null) {
            channel.output.afterCall(() -> whole.completeWith(last.toCompletionStage()));
        } else if (target != channel.pipeline.head) {
            // There was nothing to send, but success also speaks for earlier writes, which a handler may still hold.
            target.invokeWrite(Buffer.wrap(new byte[0]), whole);
        } else if (channel.output.hasEnded()) {
            channel.output.failBecauseEnded(whole);
        } else {
            channel.output.queue.watch(whole);
        }
    }

    private record Held(long bytes, Runnable action) {}
}
