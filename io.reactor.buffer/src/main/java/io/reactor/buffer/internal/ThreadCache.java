package io.reactor.buffer.internal;

import io.reactor.base.internal.Job;
import io.reactor.base.internal.SerialExecutor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One executor thread's free blocks, newest first, reached without a lock. */
final class ThreadCache {
    private static final int MAX_BYTES_PER_CLASS = 256 << 10;
    private static final int MAX_BLOCKS_PER_CLASS = 256;
    private static final int MAX_REFILL = 16;
    private static final int CLASSES = SizeClass.indexFor(MAX_BYTES_PER_CLASS) + 1;

    private final SerialExecutor owner;
    private final SizeClass[] classes;
    private final @Nullable Block[][] stacks = new Block[CLASSES][];
    private final int[] counts = new int[CLASSES];

    ThreadCache(SerialExecutor owner, SizeClass[] classes, long poolLimitBytes) {
        this.owner = owner;
        this.classes = classes;
        long bytesPerClass = Math.min(MAX_BYTES_PER_CLASS, poolLimitBytes / 256);
        for (int index = 0; index < CLASSES; index++) {
            stacks[index] = new Block[(int) Math.min(bytesPerClass / classes[index].blockBytes, MAX_BLOCKS_PER_CLASS)];
        }
    }

    @Nullable
    Block poll(int index) {
        return index < CLASSES && counts[index] > 0 ? stacks[index][--counts[index]] : null;
    }

    /** Returns false if blocks of this size are not cached. */
    boolean offer(Block block) {
        int index = SizeClass.indexFor(block.size);
        if (index >= CLASSES || stacks[index].length == 0) {
            return false;
        }
        @Nullable Block[] stack = stacks[index];
        if (counts[index] == stack.length) {
            shrink(index, stack.length / 2);
        }
        int top = counts[index]++;
        // The slot often still holds this block, and skipping the store skips the collector's write barrier.
        if (stack[top] != block) {
            stack[top] = block;
        }
        return true;
    }

    void refill(SizeClass sizeClass) {
        int index = sizeClass.index;
        if (index < CLASSES && counts[index] == 0) {
            counts[index] = sizeClass.takeFree(stacks[index], Math.min(stacks[index].length / 2, MAX_REFILL));
        }
    }

    void drain() {
        for (int index = 0; index < CLASSES; index++) {
            shrink(index, 0);
        }
    }

    /** Approximate when called from another thread. */
    long bytes() {
        long bytes = 0;
        for (int index = 0; index < CLASSES; index++) {
            bytes += (long) counts[index] * classes[index].blockBytes;
        }
        return bytes;
    }

    void onOwnerThread(Runnable action) {
        if (owner.inEventLoop()) {
            action.run();
        } else {
            owner.offer(Job.of(action));
        }
    }

    private void shrink(int index, int count) {
        classes[index].giveAll(stacks[index], count, counts[index]);
        Arrays.fill(stacks[index], count, stacks[index].length, null);
        counts[index] = count;
    }
}
