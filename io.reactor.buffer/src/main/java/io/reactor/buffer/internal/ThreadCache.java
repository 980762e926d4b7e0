package io.reactor.buffer.internal;

import io.reactor.base.internal.SerialExecutor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One executor thread's free blocks, on a {@link Shelf} for each of the smaller sizes. */
final class ThreadCache {
    private static final int MAX_BYTES_PER_SHELF = 256 << 10;
    private static final int MAX_BLOCKS_PER_SHELF = 256;

    private final SerialExecutor owner;
    private final Shelf[] shelves;

    ThreadCache(SerialExecutor owner, SizeClass[] classes, long poolLimitBytes) {
        this.owner = owner;
        int bytesPerShelf = (int) Math.min(MAX_BYTES_PER_SHELF, poolLimitBytes / 256);
        shelves = Arrays.stream(classes)
                .filter(size -> size.blockBytes <= bytesPerShelf)
                .map(size ->
                        new Shelf(size, Math.min(bytesPerShelf / size.blockBytes, MAX_BLOCKS_PER_SHELF), owner::offer))
                .toArray(Shelf[]::new);
    }

    /** Returns null if blocks of this class are not cached. */
    @Nullable
    Shelf shelf(int index) {
        return index < shelves.length ? shelves[index] : null;
    }

    void drain() {
        Arrays.stream(shelves).forEach(Shelf::drain);
    }

    void close() {
        Arrays.stream(shelves).forEach(Shelf::close);
    }

    /** Approximate when called from another thread. */
    long bytes() {
        return Arrays.stream(shelves).mapToLong(Shelf::bytes).sum();
    }

    void onOwnerThread(Runnable action) {
        if (owner.inEventLoop()) {
            action.run();
        } else {
            owner.offer(action);
        }
    }
}
