package io.reactor.natives.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.reactor.natives.linux.Uring.Buf;
import io.reactor.natives.linux.Uring.BufRing;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The small buffers that the kernel picks from when bytes arrive. Each is copied to the pool and given back at once, so
 * no handler can hold one, a message pins only its own size, and an idle loop takes nothing from the pool.
 */
final class ProvidedBuffers {
    static final int COUNT = 256;
    static final int BUFFER_BYTES = 2048;
    static final int MEMORY_BYTES = COUNT * (Buf.BYTES + BUFFER_BYTES);

    private static final VarHandle SHORT = JAVA_SHORT.varHandle();

    /** The list of free buffers, which must begin on a page, and then the buffers. */
    final MemorySegment memory;

    private short tail;

    ProvidedBuffers(MemorySegment memory) {
        this.memory = memory;
        for (int id = 0; id < COUNT; id++) {
            provide(id);
        }
    }

    static long offsetOf(int id) {
        return COUNT * Buf.BYTES + (long) id * BUFFER_BYTES;
    }

    long listAddress() {
        return memory.address();
    }

    void provide(int id) {
        long entry = (long) (tail & (COUNT - 1)) * Buf.BYTES;
        memory.set(JAVA_LONG, entry + Buf.ADDR, memory.address() + offsetOf(id));
        memory.set(JAVA_INT, entry + Buf.LEN, BUFFER_BYTES);
        memory.set(JAVA_SHORT, entry + Buf.BID, (short) id);
        tail++;
        SHORT.setRelease(memory, (long) BufRing.TAIL, tail);
    }
}
