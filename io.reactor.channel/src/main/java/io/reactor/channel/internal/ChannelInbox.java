package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Inbox;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.MessageSize;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What other threads ask of one channel, in order. All that arrives before the loop gets to it shares one wake-up. */
final class ChannelInbox {
    private final DefaultChannel channel;
    private final Inbox arrivals = new Inbox();
    private final ArrayDeque<Runnable> taken = new ArrayDeque<>();
    private final AtomicLong bytes = new AtomicLong();
    private boolean draining;
    private volatile long largestWriteBytes;
    private volatile @Nullable IOException overflow;

    ChannelInbox(DefaultChannel channel) {
        this.channel = channel;
        arrivals.trySleep();
    }

    long bytes() {
        return bytes.get();
    }

    void write(HandlerContext from, Object message, @Nullable Promise<Channel> promise) {
        Writability writability = channel.output.writability;
        IOException refusal = overflow;
        if (refusal == null && writability.isOverLimit(bytes.get(), largestWriteBytes)) {
            IOException cause = writability.limitExceeded();
            refusal = cause;
            if (channel.kind == ChannelKind.DATAGRAM) {
                channel.countFailedDatagram();
            } else {
                overflow = cause;
                submit(null, null, () -> channel.lifecycle.abort(cause));
            }
        }
        if (refusal != null) {
            refuse(message, promise, refusal);
            return;
        }
        long size = MessageSize.charged(message);
        long total = bytes.addAndGet(size);
        if (total == size || size > largestWriteBytes) {
            largestWriteBytes = size;
        }
        writability.noteForeignWrite();
        submit(message, promise, () -> {
            // First, or another writer might see a large message in the queue without its exemption from the limit.
            writability.noteMessageSize(size);
            bytes.addAndGet(-size);
            channel.output.admit(from, message, promise);
        });
    }

    /** If the loop has ended, the message is released and the promise fails. */
    void submit(@Nullable Object message, @Nullable Promise<Channel> promise, Runnable action) {
        var request = new Request(message, promise, action);
        switch (arrivals.offer(request)) {
            case ACCEPTED -> {}
            case WAKE -> drainLater();
            case REJECTED -> request.refuse();
        }
    }

    /** Runs what has arrived. What a request leads to comes before the requests behind it. */
    void drain() {
        if (draining) {
            return;
        }
        draining = true;
        try {
            arrivals.drainTo(taken);
            for (Runnable request = taken.poll(); request != null; request = taken.poll()) {
                request.run();
            }
        } finally {
            draining = false;
        }
    }

    private void drainLater() {
        boolean accepted = channel.loop.offer(() -> {
            try {
                drain();
            } finally {
                if (!taken.isEmpty() || !arrivals.trySleep()) {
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

    private static final class Request implements Runnable {
        private final @Nullable Object message;
        private final @Nullable Promise<Channel> promise;
        private final Runnable action;

        Request(@Nullable Object message, @Nullable Promise<Channel> promise, Runnable action) {
            this.message = message;
            this.promise = promise;
            this.action = action;
        }

        @Override
        public void run() {
            action.run();
        }

        void refuse() {
            ChannelInbox.refuse(message, promise, new ClosedChannelException());
        }
    }
}
