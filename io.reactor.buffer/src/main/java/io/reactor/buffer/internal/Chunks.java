package io.reactor.buffer.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pool's system memory, within its limit. A block above half the standard size gets a chunk to itself. */
final class Chunks {
    private static final int MAX_STANDARD_BYTES = 4 << 20;

    private final List<Chunk> chunks = new ArrayList<>();
    private final boolean isNative;
    private final long limitBytes;
    private final int standardBytes;
    private volatile long reservedBytes;
    private volatile long carvedBytes;

    Chunks(boolean isNative, long limitBytes) {
        this.isNative = isNative;
        this.limitBytes = limitBytes;
        this.standardBytes = (int) Math.min(Long.highestOneBit(limitBytes / 8), MAX_STANDARD_BYTES);
    }

    /** Returns what an idle pool keeps. */
    long floorBytes() {
        return standardBytes;
    }

    long reservedBytes() {
        return reservedBytes;
    }

    long carvedBytes() {
        return carvedBytes;
    }

    /** Returns null if the limit leaves no room. */
    synchronized @Nullable Slab carve(int blockBytes) {
        boolean alone = blockBytes > standardBytes / 2;
        int chunkBytes = alone ? blockBytes : standardBytes;
        int pageCount = alone ? Chunk.PAGES : pagesFor(blockBytes);
        Slab slab = null;
        for (int i = 0; slab == null && i < chunks.size(); i++) {
            slab = chunks.get(i).bytes == chunkBytes ? chunks.get(i).carve(pageCount, blockBytes) : null;
        }
        if (slab == null) {
            retireEmpty(limitBytes - chunkBytes, false);
            if (chunkBytes > limitBytes - reservedBytes) {
                return null;
            }
            var chunk = new Chunk(chunkBytes, isNative);
            chunks.add(chunk);
            reservedBytes += chunkBytes;
            slab = Objects.requireNonNull(chunk.carve(pageCount, blockBytes));
        }
        carvedBytes += slab.memory.byteSize();
        return slab;
    }

    synchronized void giveBack(Slab slab) {
        slab.chunk.giveBack(slab);
        carvedBytes -= slab.memory.byteSize();
    }

    /** Frees empty chunks, newest first, down to the target; if patient, only those that were empty last time too. */
    synchronized void retireEmpty(long targetBytes, boolean patient) {
        for (int i = chunks.size() - 1; i >= 0 && reservedBytes > targetBytes; i--) {
            Chunk chunk = chunks.get(i);
            if (chunk.isEmpty() && (chunk.seenEmpty || !patient)) {
                chunks.remove(i);
                reservedBytes -= chunk.bytes;
                chunk.retire();
            }
            chunk.seenEmpty = chunk.isEmpty();
        }
    }

    /** Returns the fewest pages that divide into such blocks with nothing left over. */
    private int pagesFor(int blockBytes) {
        return blockBytes / Math.min(Integer.lowestOneBit(blockBytes), standardBytes / Chunk.PAGES);
    }
}
