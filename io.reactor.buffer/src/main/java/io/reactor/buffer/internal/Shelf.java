package io.reactor.buffer.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's free blocks of one size, newest first, reached without a lock. */
final class Shelf {
    private static final int MAX_REFILL = 16;

    private final SizeClass sizeClass;
    private final @Nullable Block[] blocks;
    private int count;

    // Another thread may read a stale value, which is never that thread itself.
    private @Nullable Thread owner = Thread.currentThread();

    Shelf(SizeClass sizeClass, int capacity) {
        this.sizeClass = sizeClass;
        this.blocks = new Block[capacity];
    }

    boolean isOwnedByCurrentThread() {
        return owner == Thread.currentThread();
    }

    @Nullable
    Block poll() {
        return count > 0 ? blocks[--count] : null;
    }

    void add(Block block) {
        if (count == blocks.length) {
            shrinkTo(count / 2);
        }
        int top = count++;
        // The slot often still holds this block, and skipping the store skips the collector's write barrier.
        if (blocks[top] != block) {
            blocks[top] = block;
        }
    }

    void refill() {
        if (count == 0) {
            count = sizeClass.takeFree(blocks, Math.min(blocks.length / 2, MAX_REFILL));
        }
    }

    void drain() {
        shrinkTo(0);
    }

    void close() {
        owner = null;
        drain();
    }

    long bytes() {
        return (long) count * sizeClass.blockBytes;
    }

    private void shrinkTo(int kept) {
        sizeClass.giveAll(blocks, kept, count);
        Arrays.fill(blocks, kept, blocks.length, null);
        count = kept;
    }
}
