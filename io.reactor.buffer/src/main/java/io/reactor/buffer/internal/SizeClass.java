package io.reactor.buffer.internal;

import io.reactor.buffer.Buffer;
import java.util.LinkedHashSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All blocks of one size. Sizes go 64, 96, 128, 192 and so on, so at most a third of a block is wasted. */
final class SizeClass {
    private static final int MIN_SHIFT = 6;
    static final int COUNT = indexFor(Buffer.MAX_CAPACITY) + 1;

    final int index;
    final int blockBytes;

    private final PooledAllocator pool;
    private final Chunks chunks;
    private final LinkedHashSet<Slab> partlyFree = new LinkedHashSet<>();
    // Blocks come from here first. It is kept when empty, so that one buffer at a time does not carve a slab each time.
    private @Nullable Slab current;
    private long takenBlocks;

    SizeClass(int index, PooledAllocator pool, Chunks chunks) {
        this.index = index;
        this.blockBytes = (int) Math.min((2L + (index & 1)) << (MIN_SHIFT - 1 + index / 2), Buffer.MAX_CAPACITY);
        this.pool = pool;
        this.chunks = chunks;
    }

    static int indexFor(int bytes) {
        int last = Math.max(bytes, 1 << MIN_SHIFT) - 1;
        int shift = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(last);
        return 2 * (shift - MIN_SHIFT) + 1 + ((last >> (shift - 1)) & 1);
    }

    /** Returns null if the pool's limit leaves no room. */
    synchronized @Nullable Block take() {
        if (current == null || current.isFull()) {
            current = partlyFree.isEmpty() ? chunks.carve(blockBytes) : partlyFree.removeFirst();
            if (current == null) {
                return null;
            }
        }
        takenBlocks++;
        return current.take(pool);
    }

    /** Takes up to this many blocks that need no new memory, and returns how many. */
    synchronized int takeFree(@Nullable Block[] into, int wanted) {
        int count = 0;
        while (count < wanted && current != null && !current.isFull()) {
            into[count++] = take();
        }
        return count;
    }

    synchronized void give(Block block) {
        Slab slab = Objects.requireNonNull(block.slab);
        boolean wasFull = slab.isFull();
        if (!slab.give(block)) {
            return;
        }
        takenBlocks--;
        if (slab == current) {
            return;
        }
        if (slab.isEmpty()) {
            partlyFree.remove(slab);
            chunks.giveBack(slab);
        } else if (wasFull) {
            partlyFree.add(slab);
        }
    }

    synchronized void giveAll(@Nullable Block[] blocks, int from, int to) {
        for (int i = from; i < to; i++) {
            give(Objects.requireNonNull(blocks[i]));
        }
    }

    synchronized void dropSpare() {
        if (current != null && current.isEmpty()) {
            chunks.giveBack(current);
            current = null;
        }
    }

    synchronized long takenBytes() {
        return takenBlocks * blockBytes;
    }
}
