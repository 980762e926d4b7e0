package io.reactor.natives.posix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** The structures, strings and mappings that a C library points to. No address here is checked. */
public final class RawMemory {
    /** All of the process's memory, in which an offset is an address. */
    @SuppressWarnings("restricted")
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final CFunction MUNMAP = new CFunction("munmap");

    private RawMemory() {}

    /** Takes over the result of {@code mmap}. Closing the arena unmaps it, and makes any later access throw. */
    @SuppressWarnings("restricted")
    public static MemorySegment adoptMapping(long address, long bytes, Arena arena) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> MUNMAP.call(address, bytes, 0, 0));
    }

    /** Reads a byte at a time, because getString reads ahead, and the text may end where its page does. */
    public static String stringAt(long address) {
        long end = address;
        while (MEMORY.get(JAVA_BYTE, end) != 0) {
            end++;
        }
        return new String(bytesAt(address, end - address), StandardCharsets.UTF_8);
    }

    public static byte[] bytesAt(long address, long length) {
        return MEMORY.asSlice(address, length).toArray(JAVA_BYTE);
    }
}
