package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Inbox;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What other threads ask of one channel, in order. All that arrives before the loop gets to it shares one wake-up. */
abstract class RequestQueue {
    final DefaultChannel channel;

    private final Inbox arrivals = new Inbox();
    // What is left of the batch that the loop is running. A new one each time, away from what writers touch.
    private @Nullable ArrayDeque<Runnable> taken;
    private boolean draining;

    RequestQueue(DefaultChannel channel) {
        this.channel = channel;
        arrivals.trySleep();
    }

    /** Returns whether the caller, on the loop, acts for another thread. */
    final boolean isDraining() {
        return draining;
    }

    final void execute(Runnable action) {
        submit(null, null, action);
    }

    /** If the loop has ended, the message is released and the promise fails. */
    final void submit(@Nullable Object message, @Nullable Promise<Channel> promise, Runnable action) {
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

    final void submit(Request request) {
        Inbox.Offer offer = arrivals.offer(request);
        if (offer == Inbox.Offer.WAKE) {
            drainLater();
        } else if (offer == Inbox.Offer.REJECTED) {
            request.refuse();
        }
    }

    /** Runs what has arrived. What a request leads to comes before the requests behind it. */
    final void drain() {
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

    /** Runs and removes each request. */
    abstract void runAll(ArrayDeque<Runnable> batch);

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

    static void refuse(@Nullable Object message, @Nullable Promise<Channel> promise, IOException cause) {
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
            RequestQueue.refuse(message, promise, new ClosedChannelException());
        }
    }
}
