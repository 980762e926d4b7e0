package io.reactor.channel.internal;

import io.reactor.base.internal.Timer;
import io.reactor.buffer.internal.BlockAllocator;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** While the pool is nearly full, aborts the loop's largest stalled holders so that other channels can go on. */
final class MemoryRelief extends Timer {
    private static final long STALLED_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ChannelLoop loop;
    private final BlockAllocator allocator;
    private final Collection<DefaultChannel> channels;
    private final AtomicBoolean watching = new AtomicBoolean();
    private final Runnable onPressure = this::watch;

    private MemoryRelief(ChannelLoop loop, Collection<DefaultChannel> channels) {
        this.loop = loop;
        this.allocator = (BlockAllocator) loop.allocator();
        this.channels = channels;
    }

    static MemoryRelief start(ChannelLoop loop, Collection<DefaultChannel> channels) {
        var relief = new MemoryRelief(loop, channels);
        relief.allocator.addPressureListener(relief.onPressure);
        return relief;
    }

    void stop() {
        allocator.removePressureListener(onPressure);
    }

    @Override
    protected void expire() {
        watching.set(false);
        if (allocator.isUnderPressure()) {
            abortLargestStalled();
            watch();
        }
    }

    private void watch() {
        if (!watching.get() && !watching.getAndSet(true)) {
            loop.offer(() -> loop.startTimer(this, INTERVAL_NANOS));
        }
    }

    private void abortLargestStalled() {
        long idleSinceNanos = loop.nowNanos() - STALLED_AFTER_NANOS;
        List<Holder> holders = channels.stream()
                .map(channel -> new Holder(channel, channel.bytesStalledSince(idleSinceNanos)))
                .filter(holder -> holder.bytes > 0)
                .sorted(Comparator.comparingLong(Holder::bytes).reversed())
                .toList();
        // If the application itself has filled the pool, closing connections would not help.
        if (holders.stream().mapToLong(Holder::bytes).sum() < allocator.limitBytes() / 256) {
            return;
        }
        long toFree = allocator.limitBytes() / 16;
        for (int i = 0; i < holders.size() && toFree > 0; i++) {
            Holder holder = holders.get(i);
            toFree -= holder.bytes;
            holder.channel.lifecycle.abort(new IOException("Stalled while holding " + holder.bytes
                    + " bytes of a pool that is near its limit of " + allocator.limitBytes()));
        }
    }

    private record Holder(DefaultChannel channel, long bytes) {}
}
