package io.reactor.buffer.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One thread's free blocks of one size, newest first, reached without a lock.
 *
 * <p>It also settles races to release one handle. While only its owner has released handles on its blocks, that takes no
 * atomic operation. The first other threads to release one leave it to the owner, and from then on all use one.
 */
final class Shelf {
    private static final int MAX_REFILL = 16;

    private final SizeClass sizeClass;
    private final @Nullable Block[] blocks;
    private int count;

    // Another thread may read a stale value, which is never that thread itself.
    private @Nullable Thread owner = Thread.currentThread();
    private @Nullable Thread soleReleaser = owner;
    private final Executor onOwnerThread;
    private volatile boolean shared;
    private volatile @Nullable List<ContiguousBuffer> leftToOwner;

    Shelf(SizeClass sizeClass, int capacity, Executor onOwnerThread) {
        this.onOwnerThread = onOwnerThread;
        this.sizeClass = sizeClass;
        this.blocks = new Block[capacity];
    }

    boolean isOwnedByCurrentThread() {
        return owner == Thread.currentThread();
    }

    boolean isReleasedOnlyByCurrentThread() {
        return soleReleaser == Thread.currentThread();
    }

    /** Returns false if the owner uses atomic operations by now, so that the caller can do the release itself. */
    boolean leaveToOwner(ContiguousBuffer released) {
        if (shared) {
            return false;
        }
        boolean first;
        synchronized (this) {
            if (shared) {
                return false;
            }
            first = leftToOwner == null;
            List<ContiguousBuffer> left = Objects.requireNonNullElseGet(leftToOwner, ArrayList::new);
            left.add(released);
            leftToOwner = left;
        }
        if (first) {
            onOwnerThread.execute(this::share);
        }
        return true;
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
        // An owner that allocates in one long task does not get to its other tasks.
        if (leftToOwner != null) {
            share();
        }
        if (count == 0) {
            count = sizeClass.takeFree(blocks, Math.min(blocks.length / 2, MAX_REFILL));
            for (int i = 0; i < count; i++) {
                Objects.requireNonNull(blocks[i]).shelf = this;
            }
        }
    }

    void drain() {
        shrinkTo(0);
    }

    void close() {
        share();
        owner = null;
        drain();
    }

    long bytes() {
        return (long) count * sizeClass.blockBytes;
    }

    private void share() {
        List<ContiguousBuffer> left;
        synchronized (this) {
            soleReleaser = null;
            shared = true;
            left = leftToOwner;
            leftToOwner = null;
        }
        if (left != null) {
            left.forEach(ContiguousBuffer::giveBackAtomically);
        }
    }

    private void shrinkTo(int kept) {
        sizeClass.giveAll(blocks, kept, count);
        Arrays.fill(blocks, kept, blocks.length, null);
        count = kept;
    }
}
