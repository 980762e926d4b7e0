package io.reactor.channel.internal;

import io.reactor.buffer.internal.BlockAllocator;
import io.reactor.buffer.internal.Pressure;
import io.reactor.channel.spi.HeapUse;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One loop's part in relieving one kind of memory: it finds out who holds it, and closes those most to blame. */
abstract sealed class MemoryShortage {
    /** A loop that has not looked for this long is stuck, and will free nothing soon. */
    private static final long CENSUS_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final ChannelLoop loop;
    private Map<Object, MemoryHolder.Pace> paces = Map.of();
    private Map<Object, MemoryHolder.Pace> earlierPaces = Map.of();
    private volatile @Nullable Census census;

    MemoryShortage(ChannelLoop loop) {
        this.loop = loop;
    }

    abstract Pressure pressure();

    abstract long usedBytes();

    abstract long limitBytes();

    abstract String describe();

    /** Returns the counterparts on all loops that share the memory, this one included. */
    abstract Stream<MemoryShortage> onAllLoops();

    abstract boolean holdsAny(DefaultChannel channel);

    abstract void count(DefaultChannel channel, MemoryHolder holder, long nowNanos);

    /**
     * Closes holders as the pressure demands.
     *
     * @param mayCloseStalled whether to do so even if memory is not scarce
     * @return whether memory is scarce and is being freed, here or on another loop, so that it is worth waiting for
     */
    final boolean relieve(List<DefaultChannel> channels, boolean mayCloseStalled) {
        Pressure pressure = pressure();
        if (pressure == Pressure.NONE) {
            census = null;
            paces = Map.of();
            return false;
        }
        long nowNanos = loop.nowNanos();
        Collection<MemoryHolder> holders = survey(channels, nowNanos);
        Census own = Census.of(holders, nowNanos);
        census = own;
        Census all = onAllLoops()
                .map(each -> each.census)
                .filter(each -> each != null && nowNanos - each.takenNanos < CENSUS_LIFE_NANOS)
                .reduce(Census::plus)
                .orElse(own);

        // If the application itself has filled the memory, closing connections would not help.
        long limit = limitBytes();
        boolean scarce = pressure.isScarce();
        boolean stalledMatter = all.stalledBytes >= limit / 256;
        boolean crowded = scarce && all.bytes - all.largestBytes >= limit / 4;
        long excess = Math.max(usedBytes() - (limit - limit / 4), limit / 16);
        if (crowded && all.stalledBytes + all.leavingBytes < excess) {
            double large = all.squares / all.bytes / 2;
            close(
                    holders,
                    each -> each.isStalled() || each.bytes >= large,
                    share(excess, own.bytes, all.bytes) - own.leavingBytes);
        } else if (stalledMatter && (scarce || mayCloseStalled)) {
            close(
                    holders,
                    MemoryHolder::isStalled,
                    share(excess - all.leavingBytes, own.stalledBytes, all.stalledBytes));
        }
        return scarce && (crowded || stalledMatter || all.leavingBytes >= limit / 256);
    }

    /** Returns for how long something that is held has made no real progress. The key stands for it between reviews. */
    final long stillNanos(Object key, long heldBytes, long movedBytes, long lastMoveNanos, long nowNanos) {
        MemoryHolder.Pace pace = Objects.requireNonNullElseGet(earlierPaces.get(key), MemoryHolder.Pace::new);
        paces.put(key, pace);
        return nowNanos - pace.progressNanos(heldBytes, movedBytes, lastMoveNanos);
    }

    private Collection<MemoryHolder> survey(List<DefaultChannel> channels, long nowNanos) {
        earlierPaces = paces;
        paces = HashMap.newHashMap(earlierPaces.size());
        var holders = new HashMap<DefaultChannel, MemoryHolder>();
        for (DefaultChannel channel : channels) {
            boolean isStream = channel.kind == ChannelKind.STREAM;
            if (isStream || (channel.kind.isConnection() && holdsAny(channel))) {
                var connection = isStream ? (DefaultChannel) channel.parent() : channel;
                // A stream that is on its way out says nothing about its connection.
                var owner = channel.lifecycle.isClosed() ? channel : Objects.requireNonNull(connection);
                MemoryHolder holder = holders.computeIfAbsent(owner, MemoryHolder::new);
                holder.streams += isStream ? 1 : 0;
                if (holdsAny(channel)) {
                    count(channel, holder, nowNanos);
                }
            }
        }
        earlierPaces = Map.of();
        return holders.values();
    }

    private void close(Collection<MemoryHolder> holders, Predicate<MemoryHolder> deservesIt, long wantedBytes) {
        if (wantedBytes <= 0) {
            return;
        }
        Iterator<MemoryHolder> worst = holders.stream()
                .filter(each -> !each.connection.lifecycle.isClosed() && deservesIt.test(each))
                .sorted(Comparator.comparingDouble(each -> -each.blame))
                .toList()
                .iterator();
        for (long freed = 0; freed < wantedBytes && worst.hasNext(); ) {
            freed += worst.next().abort(describe());
        }
    }

    private static long share(long bytes, long part, long whole) {
        return (long) Math.ceil((double) bytes * part / whole);
    }

    /**
     * Sums over holders.
     *
     * @param leavingBytes what closed channels have yet to give back
     * @param squares over {@code bytes}, the size of the holder that a typical byte is in, which tiny ones do not dilute
     */
    private record Census(
            long takenNanos, long bytes, long stalledBytes, long leavingBytes, long largestBytes, double squares) {
        static Census of(Collection<MemoryHolder> holders, long nowNanos) {
            var sum = new Census(nowNanos, 0, 0, 0, 0, 0);
            for (MemoryHolder each : holders) {
                boolean leaving = each.connection.lifecycle.isClosed();
                long stalled = each.isStalled() && !leaving ? each.bytes : 0;
                double square = (double) each.bytes * each.bytes;
                sum = sum.plus(new Census(nowNanos, each.bytes, stalled, leaving ? each.bytes : 0, each.bytes, square));
            }
            return sum;
        }

        Census plus(Census other) {
            return new Census(
                    takenNanos,
                    bytes + other.bytes,
                    stalledBytes + other.stalledBytes,
                    leavingBytes + other.leavingBytes,
                    Math.max(largestBytes, other.largestBytes),
                    squares + other.squares);
        }
    }

    /** Unfinished input and queued output, in the pool. Each direction stalls by itself. */
    static final class OfPool extends MemoryShortage {
        /** Input that is kept waiting takes this many times as long to count as stalled. */
        private static final int PATIENCE_WITH_WAITING = 60;

        private static final int SMALL_BYTES = 64 << 10;

        private final BlockAllocator allocator;

        OfPool(ChannelLoop loop, BlockAllocator allocator) {
            super(loop);
            this.allocator = allocator;
        }

        @Override
        Pressure pressure() {
            return allocator.pressure();
        }

        @Override
        long usedBytes() {
            return allocator.committedBytes();
        }

        @Override
        long limitBytes() {
            return allocator.limitBytes();
        }

        @Override
        String describe() {
            return "a pool that is near its limit of " + limitBytes();
        }

        @Override
        Stream<MemoryShortage> onAllLoops() {
            return MemoryRelief.ON_ALL_LOOPS.stream()
                    .map(relief -> relief.pool)
                    .filter(each -> each.allocator == allocator)
                    .map(MemoryShortage.class::cast);
        }

        @Override
        boolean holdsAny(DefaultChannel channel) {
            return channel.input.heldBytes() > 0 || !channel.output.queue.isEmpty();
        }

        @Override
        void count(DefaultChannel channel, MemoryHolder holder, long nowNanos) {
            Input input = channel.input;
            long unfinished = input.heldBytes();
            // Unfinished messages that fill the pool would wait for each other, so none is excused for ever.
            if (input.waitsForRoom() && (unfinished <= SMALL_BYTES || pressure() != Pressure.FULL)) {
                holder.add(channel, unfinished, (nowNanos - input.lastReceiveNanos()) / PATIENCE_WITH_WAITING);
            } else if (unfinished > 0) {
                long still = stillNanos(input, unfinished, input.receivedBytes, input.lastReceiveNanos(), nowNanos);
                holder.add(channel, unfinished, still);
            }
            Output output = channel.output;
            long queued = output.queue.pinnedBytes();
            if (output.isSending()) {
                long still = stillNanos(output, queued, output.queue.sentTotal(), output.lastProgressNanos(), nowNanos);
                holder.add(channel, queued + output.writability.heldByHandlers, still);
            } else {
                holder.add(channel, queued, 0);
            }
        }
    }

    /** What codecs have declared through {@link HeapUse}. Progress in either direction counts. */
    static final class OfHeap extends MemoryShortage {
        OfHeap(ChannelLoop loop) {
            super(loop);
        }

        @Override
        Pressure pressure() {
            return HeapLedger.pressure();
        }

        @Override
        long usedBytes() {
            return HeapLedger.heldBytes();
        }

        @Override
        long limitBytes() {
            return HeapLedger.limitBytes();
        }

        @Override
        String describe() {
            return "the heap, where unfinished work is near its limit of " + limitBytes();
        }

        @Override
        Stream<MemoryShortage> onAllLoops() {
            return MemoryRelief.ON_ALL_LOOPS.stream().map(relief -> relief.heap);
        }

        @Override
        boolean holdsAny(DefaultChannel channel) {
            return channel.heldHeapBytes > 0;
        }

        @Override
        void count(DefaultChannel channel, MemoryHolder holder, long nowNanos) {
            Input input = channel.input;
            Output output = channel.output;
            if (input.isPaused() && !output.isSending()) {
                // It is this side that is slow, as when a handshake waits for a worker.
                holder.add(channel, channel.heldHeapBytes, 0);
                return;
            }
            long movedBytes = input.receivedBytes + output.queue.sentTotal();
            long lastMoveNanos = Math.max(
                    channel.lifecycle.activeSinceNanos, Math.max(input.lastReceiveNanos(), output.lastProgressNanos()));
            long still = stillNanos(channel, channel.heldHeapBytes, movedBytes, lastMoveNanos, nowNanos);
            holder.add(channel, channel.heldHeapBytes, still);
        }
    }
}
