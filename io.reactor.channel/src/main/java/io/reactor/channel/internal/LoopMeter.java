package io.reactor.channel.internal;

import io.reactor.base.internal.Handles;
import io.reactor.channel.EventLoop;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A loop's figures. Only the loop writes them, with plain stores, so other threads see recent values. */
final class LoopMeter {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long WAITING = -1;
    private static final long MAX_SPARE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final VarHandle TURN_START =
            Handles.field(MethodHandles.lookup(), LoopMeter.class, "turnStartNanos", long.class);

    int connections;
    long receivedBytes;
    long sentBytes;
    long queuedBytes;

    private final long createdNanos;

    @SuppressWarnings({"UnusedVariable", "FieldCanBeFinal"}) // Used through a variable handle.
    private long turnStartNanos = WAITING;

    private volatile Window window;

    // Time spent waiting less time spent working. Its bounds make it forget all but the recent past.
    private long spareNanos;
    private long lastEndNanos;

    LoopMeter(long nowNanos) {
        createdNanos = nowNanos;
        lastEndNanos = nowNanos;
        window = new Window(nowNanos, null);
    }

    void turnStarted(long startNanos) {
        TURN_START.setOpaque(this, startNanos);
    }

    void turnEnded(long startNanos, long endNanos) {
        TURN_START.setOpaque(this, WAITING);
        long gainedNanos = (startNanos - lastEndNanos) - (endNanos - startNanos);
        spareNanos = Math.clamp(spareNanos + gainedNanos, -MAX_SPARE_NANOS, MAX_SPARE_NANOS);
        lastEndNanos = endNanos;
        Window current = window;
        if (endNanos - current.startNanos >= WINDOW_NANOS) {
            current.previous = null;
            current = new Window(Math.max(startNanos, endNanos - WINDOW_NANOS), current);
            window = current;
        }
        current.busyNanos += endNanos - Math.max(startNanos, current.startNanos);
        current.longestTurnNanos = Math.max(current.longestTurnNanos, endNanos - startNanos);
    }

    /** Returns whether the loop has lately waited more than it has worked. */
    boolean hasTimeToSpare() {
        return spareNanos > 0;
    }

    /** Returns when the turn that is under way began, or a negative number if the loop is waiting. */
    long turnUnderWay() {
        return (long) TURN_START.getOpaque(this);
    }

    /** The recent past is the windows that began in the last two window lengths, and the turn under way. */
    EventLoop.Stats snapshot(long nowNanos, int pendingTasks) {
        long turnStart = turnUnderWay();
        long busyNanos = turnStart < 0 ? 0 : Math.max(nowNanos - turnStart, 0);
        long longestNanos = busyNanos;
        long sinceNanos = Math.max(nowNanos - WINDOW_NANOS, createdNanos);
        for (Window each = window;
                each != null && nowNanos - each.startNanos < 2 * WINDOW_NANOS;
                each = each.previous) {
            busyNanos += each.busyNanos;
            longestNanos = Math.max(longestNanos, each.longestTurnNanos);
            sinceNanos = Math.min(sinceNanos, each.startNanos);
        }
        double busyShare = Math.min((double) busyNanos / Math.max(nowNanos - sinceNanos, 1), 1);
        return new EventLoop.Stats(
                connections,
                receivedBytes,
                sentBytes,
                queuedBytes,
                pendingTasks,
                busyShare,
                Duration.ofNanos(longestNanos));
    }

    private static final class Window {
        final long startNanos;

        @Nullable
        Window previous;

        long busyNanos;
        long longestTurnNanos;

        Window(long startNanos, @Nullable Window previous) {
            this.startNanos = startNanos;
            this.previous = previous;
        }
    }
}
