package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A channel's {@link RequestQueue}, which counts the writes that wait in it against the water marks and the limit. */
final class ChannelInbox extends RequestQueue {
    // Each look that writers and the loop take at one another's counts costs both a cache miss.
    private static final int LOOK_EVERY_BYTES = 8 << 10;

    private final AtomicLong writtenBytes = new AtomicLong();
    // What objects of unknown size are expected to grow by. It counts towards writability, and never towards the limit.
    private final AtomicLong writtenGuesses = new AtomicLong();
    private volatile long publishedTakenBytes;
    private volatile long publishedTakenGuesses;
    private volatile long expectedGrowthBytes;
    private volatile long largestWriteBytes;
    private volatile @Nullable IOException overflow;
    private volatile long lookAtBytes;

    ChannelInbox(DefaultChannel channel) {
        super(channel);
        expectedGrowthBytes =
                channel.output.queue.carriesBytes ? channel.options.highWaterBytes / MessageSize.MAX_UNKNOWN_AHEAD : 0;
    }

    /** Returns the size of the writes that wait here. While they are being taken it is a little too high. */
    long bytes() {
        long takenBytes = publishedTakenBytes;
        return writtenBytes.get() - takenBytes;
    }

    /** Returns how much more than {@link #bytes} the waiting writes are likely to be, once they are encoded. */
    long guessedBytes() {
        long takenGuesses = publishedTakenGuesses;
        return writtenGuesses.get() - takenGuesses;
    }

    /** Returns the size of all writes so far. */
    long totalBytes() {
        return writtenBytes.get();
    }

    long largestWriteBytes() {
        return largestWriteBytes;
    }

    void write(HandlerContext from, Object message, @Nullable Promise<Channel> promise) {
        long size = MessageSize.charged(message);
        boolean unsized = size == MessageSize.NOMINAL_BYTES && !isMeasurable(message);
        boolean invited = unsized && channel.isWritable();
        long guess = unsized ? expectedGrowthBytes : 0;
        boolean looks = writtenBytes.get() + size + writtenGuesses.get() + guess > lookAtBytes;
        IOException refusal = overflow != null || !looks || invited ? overflow : enforceLimit();
        if (refusal != null) {
            refuse(message, promise, refusal);
            return;
        }
        long written = writtenBytes.addAndGet(size);
        long guessed = guess == 0 ? writtenGuesses.get() : writtenGuesses.addAndGet(guess);
        if (looks) {
            if (size > largestWriteBytes || written - size == publishedTakenBytes) {
                largestWriteBytes = size;
            }
            lookAtBytes = written + guessed + Math.min(channel.output.writability.noteForeignWrite(), LOOK_EVERY_BYTES);
        }
        submit(
                unsized
                        ? new UnsizedWrite(from, message, promise, guess, invited)
                        : new Write(from, message, promise, size));
    }

    private static boolean isMeasurable(Object message) {
        return message instanceof Buffer || message instanceof byte[] || message instanceof CharSequence;
    }

    /** Has the next writer look, because the room that the last one saw may be gone. */
    void expireRoom() {
        if (lookAtBytes != 0) {
            lookAtBytes = 0;
        }
    }

    /** Returns why a write is refused, or null. */
    private @Nullable IOException enforceLimit() {
        Writability writability = channel.output.writability;
        if (!writability.isOver(channel.options.writeLimitBytes, this)) {
            return null;
        }
        IOException cause = writability.limitExceeded();
        if (channel.kind == ChannelKind.DATAGRAM) {
            channel.countFailedDatagram();
        } else {
            overflow = cause;
            execute(() -> channel.lifecycle.abort(cause));
        }
        return cause;
    }

    @Override
    void runAll(ArrayDeque<Runnable> batch) {
        Writability writability = channel.output.writability;
        long unpublishedBytes = 0;
        long unpublishedGuesses = 0;
        long largestGrowth = -1;
        for (Runnable request = batch.poll(); request != null; request = batch.poll()) {
            if (request instanceof Write write) {
                unpublishedBytes += write.size;
                unpublishedGuesses += write instanceof UnsizedWrite unsized ? unsized.guess : 0;
                // First, or another writer might see a large message in the queue without its exemption from the limit.
                writability.noteMessageSize(write.size);
            }
            if (unpublishedBytes + unpublishedGuesses >= LOOK_EVERY_BYTES
                    || (unpublishedBytes > 0 && !(batch.peek() instanceof Write))) {
                long before = publishedTakenBytes;
                publishedTakenBytes = before + unpublishedBytes;
                unpublishedBytes = 0;
                if (unpublishedGuesses > 0) {
                    long guessesBefore = publishedTakenGuesses;
                    publishedTakenGuesses = guessesBefore + unpublishedGuesses;
                    unpublishedGuesses = 0;
                }
            }
            if (request instanceof UnsizedWrite unsized) {
                largestGrowth = Math.max(largestGrowth, runMeasured(unsized));
            } else {
                request.run();
            }
        }
        if (largestGrowth >= 0) {
            long fading = expectedGrowthBytes / 2;
            expectedGrowthBytes = Math.min(Math.max(largestGrowth, fading), channel.options.highWaterBytes);
        }
    }

    /** Returns by how much its encoder made it larger than it was counted as. */
    private long runMeasured(UnsizedWrite write) {
        Output output = channel.output;
        long before = output.queue.queuedTotal() + output.writability.heldByHandlers;
        write.run();
        long encoded = output.queue.queuedTotal() + output.writability.heldByHandlers - before;
        if (write.invited && output.writability.isAboveHighWater()) {
            output.writability.excuse(Math.max(encoded, 0));
        }
        return Math.max(encoded - MessageSize.NOMINAL_BYTES, 0);
    }

    /** A write whose size only its encoder knows. */
    private static final class UnsizedWrite extends Write {
        private final long guess;
        // The channel was writable.
        private final boolean invited;

        UnsizedWrite(
                HandlerContext from, Object message, @Nullable Promise<Channel> promise, long guess, boolean invited) {
            super(from, message, promise, MessageSize.NOMINAL_BYTES);
            this.guess = guess;
            this.invited = invited;
        }
    }

    private static class Write extends Request {
        private final HandlerContext from;
        private final Object message;
        private final @Nullable Promise<Channel> promise;
        private final long size;

        Write(HandlerContext from, Object message, @Nullable Promise<Channel> promise, long size) {
            this.from = from;
            this.message = message;
            this.promise = promise;
            this.size = size;
        }

        @Override
        public void run() {
            from.output.admit(from, message, promise);
        }

        @Override
        void refuse() {
            refuse(message, promise);
        }
    }
}
