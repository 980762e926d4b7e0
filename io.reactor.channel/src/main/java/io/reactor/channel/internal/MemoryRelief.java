package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Timer;
import io.reactor.buffer.internal.BlockAllocator;
import io.reactor.buffer.internal.Pressure;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps peers from using up the pool or the heap. While either is under pressure, it has holders closed. Input is where
 * all growth begins, so while memory is scarce it waits, and what is left serves the writes that are under way.
 */
final class MemoryRelief extends Timer implements Runnable {
    static final List<MemoryRelief> ON_ALL_LOOPS = new CopyOnWriteArrayList<>();

    private static final long CALM_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long URGENT_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MIN_RESUMED_AT_ONCE = 64;

    final MemoryShortage.OfPool pool;
    final MemoryShortage.OfHeap heap;
    final HeapLedger ledger = new HeapLedger();

    private final ChannelLoop loop;
    private final BlockAllocator allocator;
    private final List<DefaultChannel> channels;
    private final AtomicBoolean watching = new AtomicBoolean();
    private final AtomicBoolean hurried = new AtomicBoolean();
    private final Set<DefaultChannel> waiting = new LinkedHashSet<>();
    private boolean makingRoom;
    private long nextReviewNanos;
    private long nextCalmReviewNanos;
    private long nextWarningNanos;

    private MemoryRelief(ChannelLoop loop, List<DefaultChannel> channels) {
        this.loop = loop;
        this.allocator = (BlockAllocator) loop.allocator();
        this.channels = channels;
        pool = new MemoryShortage.OfPool(loop, allocator);
        heap = new MemoryShortage.OfHeap(loop);
    }

    static MemoryRelief start(ChannelLoop loop, List<DefaultChannel> channels) {
        var relief = new MemoryRelief(loop, channels);
        relief.allocator.addPressureListener(relief);
        // An embedded channel has no peers to guard against, and its loop may never be stopped.
        if (!(loop instanceof ManualLoop)) {
            ON_ALL_LOOPS.add(relief);
        }
        if (relief.isNeeded()) {
            relief.run();
        }
        return relief;
    }

    void stop() {
        allocator.removePressureListener(this);
        ON_ALL_LOOPS.remove(this);
        ledger.flush();
    }

    /** Called on any thread, when more is taken of memory that is under pressure. */
    @Override
    public void run() {
        boolean begins = !watching.get() && !watching.getAndSet(true);
        if (isScarce() ? !hurried.get() && !hurried.getAndSet(true) : begins) {
            loop.offer(this::reviewSoon);
        }
    }

    /** Returns false if the channel is to take no input now. It is then paused until there is room, or is closed. */
    boolean admitsInput(DefaultChannel channel) {
        return !watching.get() || admitsUnderPressure(channel);
    }

    boolean keepsWaiting(DefaultChannel channel) {
        return waiting.contains(channel);
    }

    void forget(DefaultChannel channel) {
        if (!waiting.isEmpty()) {
            waiting.remove(channel);
        }
    }

    @Override
    protected void expire() {
        hurried.set(false);
        reviewIfDue();
        if (!mustWait()) {
            resumeWaiting();
        }
        watching.set(false);
        if (isNeeded() || !waiting.isEmpty()) {
            watching.set(true);
            reviewSoon();
        }
    }

    private boolean admitsUnderPressure(DefaultChannel channel) {
        boolean admitted = true;
        if (channel.kind == ChannelKind.LISTENER) {
            admitted = HeapLedger.hasRoomForConnections();
            if (!admitted) {
                warnNotAccepting(channel);
            }
        } else if (channel.kind.lingers() && channel.output.queue.carriesBytes && isScarce()) {
            reviewIfDue();
            admitted = !mustWait();
        }
        if (!admitted && waiting.add(channel)) {
            channel.input.addPause();
        }
        return admitted;
    }

    private void warnNotAccepting(DefaultChannel listener) {
        long nowNanos = loop.nowNanos();
        if (nowNanos >= nextWarningNanos) {
            nextWarningNanos = nowNanos + WARNING_INTERVAL_NANOS;
            Logs.of(MemoryRelief.class)
                    .warn("{} is not accepting until connections take less of the heap. Consider -Xmx.", listener);
        }
    }

    /** The oldest go first, so that those who were being served do not queue behind a crowd that has just come. */
    private void resumeWaiting() {
        boolean accepts = HeapLedger.hasRoomForConnections();
        List<DefaultChannel> due = waiting.stream()
                .filter(channel -> accepts || channel.kind != ChannelKind.LISTENER)
                .sorted(Comparator.comparingLong(channel -> channel.lifecycle.activeSinceNanos))
                .limit(Math.max(MIN_RESUMED_AT_ONCE, waiting.size() / 16))
                .toList();
        for (DefaultChannel channel : due) {
            waiting.remove(channel);
            channel.input.removePause();
        }
        if (due.size() >= MIN_RESUMED_AT_ONCE) {
            hurried.set(true);
        }
    }

    private void reviewIfDue() {
        long startNanos = loop.nowNanos();
        if (startNanos < nextReviewNanos) {
            return;
        }
        boolean calmReviewDue = startNanos >= nextCalmReviewNanos;
        if (calmReviewDue) {
            nextCalmReviewNanos = startNanos + CALM_INTERVAL_NANOS;
        }
        boolean poolIsBeingFreed = pool.relieve(channels, calmReviewDue);
        makingRoom = heap.relieve(channels, calmReviewDue) || poolIsBeingFreed;
        // A review looks at every channel, and must leave the loop most of its time.
        long endNanos = loop.nowNanos();
        long restNanos = (makingRoom ? 2 : 20) * (endNanos - startNanos);
        nextReviewNanos = endNanos + Math.clamp(restNanos, URGENT_INTERVAL_NANOS, CALM_INTERVAL_NANOS);
    }

    private void reviewSoon() {
        boolean urgent = hurried.get() || (makingRoom && isScarce());
        loop.startTimer(this, urgent ? URGENT_INTERVAL_NANOS : CALM_INTERVAL_NANOS);
    }

    private boolean mustWait() {
        return (makingRoom && isScarce()) || pool.pressure() == Pressure.FULL;
    }

    private boolean isScarce() {
        return pool.pressure().isScarce() || heap.pressure().isScarce();
    }

    private boolean isNeeded() {
        return pool.pressure() != Pressure.NONE || !HeapLedger.hasRoomForConnections();
    }
}
