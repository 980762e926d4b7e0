package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.MessageSize;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Feeds one transfer to a handler in chunks, as there is room for them, and holds back what was written after it. */
final class Spool implements ChunkReader.Receiver {
    private final DefaultChannel channel;
    private final HandlerContext target;
    private final Transfer transfer;
    private final TransferSource source;
    private final @Nullable Promise<Channel> promise;
    private final ChunkReader reader;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private long fedBytes;
    private @Nullable Promise<Channel> lastChunk;
    private boolean reading;
    private boolean finished;

    Spool(DefaultChannel channel, HandlerContext target, Transfer transfer, @Nullable Promise<Channel> promise) {
        this.channel = channel;
        this.target = target;
        this.transfer = transfer;
        this.source = TransferSource.of(transfer);
        this.promise = promise;
        this.reader = new ChunkReader(source, this);
    }

    void holdWrite(Object message, @Nullable Promise<Channel> held) {
        long size = MessageSize.charged(message);
        waitingBytes += size;
        channel.output.writability.heldByHandlers += size;
        waiting.addLast(() -> target.takeWrite(message, held));
    }

    void holdOperation(Runnable operation) {
        waiting.addLast(operation);
    }

    void readIfThereIsRoom() {
        if (!reading && target.hasRoomForChunk()) {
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
        channel.onLoop(null, () -> channel.output.call(() -> feed(bytes, length)));
    }

    @Override
    public void ended(@Nullable Throwable failure) {
        channel.onLoop(null, () -> channel.output.call(() -> finish(failure)));
    }

    private void feed(byte[] bytes, int length) {
        reading = false;
        if (finished || length == 0) {
            return;
        }
        if (target.isRemoved()) {
            finish(new IllegalStateException(target.name() + " was removed in the middle of a transfer"));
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
        channel.output.spools.remove(this);
        channel.output.writability.heldByHandlers -= waitingBytes;
        if (failure != null) {
            if (!channel.output.hasEnded()) {
                channel.lifecycle.abort(failure);
            }
            channel.output.failBecauseEnded(promise);
        } else if (promise != null) {
            channel.output.afterCall(() -> completeWithLastChunk(promise));
        }
        // If one of these starts another transfer, the rest are held again, behind that.
        waiting.forEach(Runnable::run);
    }

    private void completeWithLastChunk(Promise<Channel> whole) {
        if (lastChunk == null) {
            whole.trySuccess(channel);
        } else {
            whole.completeWith(lastChunk.toCompletionStage());
        }
    }
}
