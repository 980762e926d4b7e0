package io.reactor.natives.posix;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.channel.readiness.ReadinessDriver;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A thread's native memory for the arguments of one call at a time. It lives as long as the thread. */
public final class Scratch {
    static final int ADDRESS_BYTES = 128;
    static final int IOVEC_BYTES = 16;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final FastThreadLocal<Scratch> CURRENT = new FastThreadLocal<>(Scratch::new);
    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    private final Arena arena = Arena.ofAuto();

    /** Room for two longs. */
    public final MemorySegment value = arena.allocate(ValueLayout.JAVA_LONG, 2);

    final MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
    final MemorySegment length = arena.allocate(ValueLayout.JAVA_INT);
    final MemorySegment address = arena.allocate(ADDRESS_BYTES, Long.BYTES);
    final MemorySegment iovecs = arena.allocate((long) IOVEC_BYTES * ReadinessDriver.MAX_GATHER, Long.BYTES);

    private Scratch() {}

    public static Scratch current() {
        return CURRENT.get();
    }

    /** Writes a {@code struct timespec}, and returns its address. */
    public static long writeTimespec(MemorySegment target, long nanos) {
        target.setAtIndex(ValueLayout.JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
        target.setAtIndex(ValueLayout.JAVA_LONG, 1, nanos % NANOS_PER_SECOND);
        return target.address();
    }

    int lastLength() {
        return length.get(ValueLayout.JAVA_INT, 0);
    }

    int lastErrno() {
        return errno.get(ValueLayout.JAVA_INT, ERRNO_OFFSET);
    }

    /** Returns the address of a length that the kernel reads and then overwrites. */
    long lengthOf(int bytes) {
        length.set(ValueLayout.JAVA_INT, 0, bytes);
        return length.address();
    }
}
