package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Inbox;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What other threads ask of one channel, in order. All that arrives before the loop gets to it shares one wake-up. */
final class ChannelInbox {
    // Each look that writers and the loop take at one another's counts costs both a cache miss.
    private static final int LOOK_EVERY_BYTES = 8 << 10;

    private final DefaultChannel channel;
    private final Inbox arrivals = new Inbox();
    private final AtomicLong writtenBytes = new AtomicLong();
    // What objects of unknown size are expected to grow by. It counts towards writability, and never towards the limit.
    private final AtomicLong writtenGuesses = new AtomicLong();
    private volatile long publishedTakenBytes;
    private volatile long publishedTakenGuesses;
    private volatile long expectedGrowthBytes;
    private volatile long largestWriteBytes;
    private volatile @Nullable IOException overflow;
    private volatile long lookAtBytes;
    // What is left of the batch that the loop is running. A new one each time, away from what writers touch.
    private @Nullable ArrayDeque<Runnable> taken;
    private boolean draining;

    ChannelInbox(DefaultChannel channel) {
        this.channel = channel;
        arrivals.trySleep();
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

    /** Returns whether the caller, on the loop, acts for another thread. */
    boolean isDraining() {
        return draining;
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

    void execute(Runnable action) {
        submit(null, null, action);
    }

    /** If the loop has ended, the message is released and the promise fails. */
    void submit(@Nullable Object message, @Nullable Promise<Channel> promise, Runnable action) {
        submit(new Request() {
            @Override
            public void run() {
                action.run();
            }

            @Override
            void refuse() {
                refuse(message, promise);
            }
        });
    }

    void submit(Request request) {
        Inbox.Offer offer = arrivals.offer(request);
        if (offer == Inbox.Offer.WAKE) {
            drainLater();
        } else if (offer == Inbox.Offer.REJECTED) {
            request.refuse();
        }
    }

    /** Runs what has arrived. What a request leads to comes before the requests behind it. */
    void drain() {
        if (draining || (taken == null && !arrivals.hasTasks())) {
            return;
        }
        draining = true;
        try {
            ArrayDeque<Runnable> batch = taken != null ? taken : new ArrayDeque<>(arrivals.size());
            taken = batch;
            arrivals.drainTo(batch);
            runAll(batch);
            taken = null;
        } finally {
            draining = false;
        }
    }

    private void runAll(ArrayDeque<Runnable> batch) {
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

    private void drainLater() {
        boolean accepted = channel.loop.offer(() -> {
            try {
                drain();
            } finally {
                if (taken != null || !arrivals.trySleep()) {
                    drainLater();
                }
            }
        });
        if (!accepted) {
            refuseAll();
        }
    }

    private void refuseAll() {
        var refused = new ArrayDeque<Runnable>();
        arrivals.close(refused);
        for (Runnable request = refused.poll(); request != null; request = refused.poll()) {
            ((Request) request).refuse();
        }
    }

    private static void refuse(@Nullable Object message, @Nullable Promise<Channel> promise, IOException cause) {
        Ownership.discard(message);
        if (promise != null) {
            promise.tryFailure(cause);
        }
    }

    /** Something to run on the loop. */
    abstract static class Request implements Runnable {
        /** Called instead of {@link #run}, on any thread, if the loop has ended. */
        abstract void refuse();

        static void refuse(@Nullable Object message, @Nullable Promise<Channel> promise) {
            ChannelInbox.refuse(message, promise, new ClosedChannelException());
        }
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
