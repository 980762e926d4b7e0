package io.reactor.natives.posix;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Makes the result of {@code mmap} usable from Java. */
public final class Mappings {
    private static final CFunction MUNMAP = new CFunction("munmap");

    private Mappings() {}

    /** Closing the arena unmaps the memory, and makes any later access throw. */
    @SuppressWarnings("restricted")
    public static MemorySegment adopt(long address, long bytes, Arena arena) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> MUNMAP.call(address, bytes, 0, 0));
    }
}
