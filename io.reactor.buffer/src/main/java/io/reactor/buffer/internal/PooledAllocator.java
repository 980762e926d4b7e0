package io.reactor.buffer.internal;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.BufferAllocator;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The pool: a cache on each executor thread, over a shared {@link SizeClass} for each size, over {@link Chunks}. */
public final class PooledAllocator extends BlockAllocator {
    private static final PooledAllocator SHARED = new PooledAllocator(true, defaultLimitBytes(), LeakCheck.SAMPLED);

    private final Chunks chunks;
    private final SizeClass[] classes = new SizeClass[SizeClass.COUNT];
    private final Set<ThreadCache> caches = ConcurrentHashMap.newKeySet();
    private final FastThreadLocal<ThreadCache> cache = new FastThreadLocal<>(this::newCache, this::dropCache);
    private final AtomicBoolean trimScheduled = new AtomicBoolean();

    public PooledAllocator(boolean isNative, long limitBytes, LeakCheck leakCheck) {
        super(isNative, limitBytes, leakCheck);
        chunks = new Chunks(isNative, limitBytes);
        Arrays.setAll(classes, index -> new SizeClass(index, this, chunks));
    }

    public static BufferAllocator shared() {
        return SHARED;
    }

    @Override
    public Stats stats() {
        long cached = caches.stream().mapToLong(ThreadCache::bytes).sum();
        long taken = Arrays.stream(classes).mapToLong(SizeClass::takenBytes).sum();
        return new Stats(Math.max(taken - cached, 0), cached, chunks.reservedBytes(), limitBytes, caches.size());
    }

    @Override
    public void trim() {
        gatherIdleMemory();
        chunks.retireEmpty(isClosed() ? 0 : chunks.floorBytes(), false);
    }

    @Override
    public void close() {
        if (this == SHARED) {
            throw new UnsupportedOperationException("The shared allocator cannot be closed");
        }
        super.close();
    }

    @Override
    Block take(int bytes) {
        int index = SizeClass.indexFor(bytes);
        Shelf shelf = localShelf(index);
        Block cached = shelf == null ? null : shelf.poll();
        return cached != null ? cached : takeShared(classes[index], shelf);
    }

    @Override
    void recycle(Block block) {
        int index = SizeClass.indexFor(block.size);
        Shelf shelf = isClosed() ? null : localShelf(index);
        if (shelf != null) {
            block.shelf = shelf;
            shelf.add(block);
            return;
        }
        classes[index].give(block);
        if (isClosed()) {
            trim();
        }
    }

    @Override
    public long committedBytes() {
        return chunks.carvedBytes();
    }

    private Block takeShared(SizeClass sizeClass, @Nullable Shelf shelf) {
        Block block = takeOutsideReserve(sizeClass);
        if (block == null) {
            gatherIdleMemory();
            block = takeOutsideReserve(sizeClass);
        }
        if (block == null && sizeClass.blockBytes < MAX_SMALL_BYTES && Integer.bitCount(sizeClass.blockBytes) > 1) {
            // Such a size needs three free pages in a row, and the next one up makes do with fewer.
            block = classes[sizeClass.index + 1].take();
        }
        if (block == null) {
            throw refuse(sizeClass.blockBytes);
        }
        signalAnyPressure();
        // A block of the next size up must not come back to this size's shelf.
        block.shelf = block.size == sizeClass.blockBytes ? shelf : null;
        if (shelf != null) {
            shelf.refill();
        }
        scheduleTrim();
        return block;
    }

    private @Nullable Block takeOutsideReserve(SizeClass sizeClass) {
        return wouldTakeReserve(sizeClass.blockBytes) ? null : sizeClass.take();
    }

    private @Nullable Shelf localShelf(int index) {
        ThreadCache local = cache.getOnExecutor();
        return local == null ? null : local.shelf(index);
    }

    private void gatherIdleMemory() {
        for (ThreadCache each : caches) {
            if (isClosed() || each.bytes() > 0) {
                each.onOwnerThread(isClosed() ? cache::remove : each::drain);
            }
        }
        for (SizeClass sizeClass : classes) {
            sizeClass.dropSpare();
        }
    }

    /** The trimmer runs only while the pool is above its floor, so an idle process has no ticking thread. */
    private void scheduleTrim() {
        if (chunks.reservedBytes() > chunks.floorBytes() && !trimScheduled.get() && !trimScheduled.getAndSet(true)) {
            Trimmer.afterInterval(() -> {
                gatherIdleMemory();
                chunks.retireEmpty(isClosed() ? 0 : chunks.floorBytes(), true);
                trimScheduled.set(false);
                scheduleTrim();
            });
        }
    }

    private ThreadCache newCache() {
        SerialExecutor owner = Objects.requireNonNull(SerialExecutor.current());
        var created = new ThreadCache(owner, classes, limitBytes);
        caches.add(created);
        if (isClosed()) {
            // A close on another thread has just missed this cache.
            owner.offer(this::trim);
        }
        return created;
    }

    private void dropCache(ThreadCache dropped) {
        dropped.close();
        caches.remove(dropped);
        if (isClosed()) {
            trim();
        }
    }
}
