package io.reactor.natives.macos;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An array of {@code struct kevent}: changes for the kernel, or events from it. */
final class Kevents {
    static final int BYTES = 32;
    static final int IDENT_OFFSET = 0;
    static final int FILTER_OFFSET = 8;
    static final int FLAGS_OFFSET = 10;
    static final int FFLAGS_OFFSET = 12;
    static final int UDATA_OFFSET = 24;

    private final MemorySegment memory;

    Kevents(int capacity) {
        memory = Arena.ofAuto().allocate((long) capacity * BYTES, Long.BYTES);
    }

    long address() {
        return memory.address();
    }

    void set(long index, int ident, int filter, int flags, int filterFlags, long token) {
        memory.set(JAVA_LONG, index * BYTES + IDENT_OFFSET, ident);
        memory.set(JAVA_SHORT, index * BYTES + FILTER_OFFSET, (short) filter);
        memory.set(JAVA_SHORT, index * BYTES + FLAGS_OFFSET, (short) flags);
        memory.set(JAVA_INT, index * BYTES + FFLAGS_OFFSET, filterFlags);
        memory.set(JAVA_LONG, index * BYTES + UDATA_OFFSET, token);
    }

    int filter(long index) {
        return memory.get(JAVA_SHORT, index * BYTES + FILTER_OFFSET);
    }

    int flags(long index) {
        return Short.toUnsignedInt(memory.get(JAVA_SHORT, index * BYTES + FLAGS_OFFSET));
    }

    long token(long index) {
        return memory.get(JAVA_LONG, index * BYTES + UDATA_OFFSET);
    }
}
