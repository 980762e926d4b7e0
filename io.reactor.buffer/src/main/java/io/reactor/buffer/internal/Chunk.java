package io.reactor.buffer.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One piece of system memory, as 64 pages. Guarded by {@link Chunks}. */
final class Chunk {
    static final int PAGES = Long.SIZE;
    private static final long ALL_PAGES = -1L;
    private static final int CACHE_LINE_BYTES = 64;

    final int bytes;

    /** Whether the trimmer found it empty on its last visit, with no use since. */
    boolean seenEmpty;

    private final @Nullable Arena arena;
    private final MemorySegment memory;
    private long freePages = ALL_PAGES;

    @SuppressWarnings("MustBeClosedChecker") // Closed by retire.
    Chunk(int bytes, boolean isNative) {
        this.bytes = bytes;
        arena = isNative ? Arena.ofShared() : null;
        memory = arena != null ? arena.allocate(bytes, CACHE_LINE_BYTES) : MemorySegment.ofArray(new byte[bytes]);
    }

    boolean isEmpty() {
        return freePages == ALL_PAGES;
    }

    /** Takes the first run of this many free pages, if there is one. */
    @Nullable
    Slab carve(int pageCount, int blockBytes) {
        long runStarts = freePages;
        for (int i = 1; i < pageCount && runStarts != 0; i++) {
            runStarts &= freePages >>> i;
        }
        if (runStarts == 0) {
            return null;
        }
        int first = Long.numberOfTrailingZeros(runStarts);
        long pages = (ALL_PAGES >>> (PAGES - pageCount)) << first;
        freePages &= ~pages;
        seenEmpty = false;
        MemorySegment run = memory.asSlice((long) bytes * first / PAGES, (long) bytes * pageCount / PAGES);
        return new Slab(this, pages, run, blockBytes);
    }

    void giveBack(Slab slab) {
        freePages |= slab.pages;
    }

    /** Closing a shared arena pauses every thread briefly, so it never happens on the caller's. */
    void retire() {
        if (arena != null) {
            Trimmer.close(arena);
        }
    }
}
