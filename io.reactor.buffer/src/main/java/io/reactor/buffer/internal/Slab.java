package io.reactor.buffer.internal;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** A run of a chunk's pages, cut into blocks of one size. Guarded by its {@link SizeClass}. */
final class Slab {
    final Chunk chunk;
    final long pages;
    final MemorySegment memory;

    private final int blockBytes;
    private final int blockCount;
    private final ArrayDeque<Block> free = new ArrayDeque<>(1);
    private int cutCount;

    Slab(Chunk chunk, long pages, MemorySegment memory, int blockBytes) {
        this.chunk = chunk;
        this.pages = pages;
        this.memory = memory;
        this.blockBytes = blockBytes;
        this.blockCount = (int) (memory.byteSize() / blockBytes);
    }

    boolean isFull() {
        return cutCount == blockCount && free.isEmpty();
    }

    boolean isEmpty() {
        return free.size() == cutCount;
    }

    Block take(PooledAllocator pool) {
        Block block = free.pollLast();
        if (block == null) {
            return new Block(memory.asSlice((long) cutCount++ * blockBytes, blockBytes), pool, this);
        }
        block.isReturned = false;
        return block;
    }

    /** Returns false if the block is here already, as after a release raced with a move of the same handle. */
    boolean give(Block block) {
        if (block.isReturned) {
            return false;
        }
        block.isReturned = true;
        free.addLast(block);
        return true;
    }
}
