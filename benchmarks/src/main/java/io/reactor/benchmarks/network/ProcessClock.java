package io.reactor.benchmarks.network;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Another process's CPU clock. /proc has that only in hundredths of a second, too coarse for a short round. */
final class ProcessClock {
    private static final MethodHandle FIND_CLOCK = link("clock_getcpuclockid");
    private static final MethodHandle READ_CLOCK = link("clock_gettime");

    private ProcessClock() {}

    static double seconds(long pid) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment clock = arena.allocate(JAVA_INT);
            MemorySegment time = arena.allocate(JAVA_LONG, 2);
            if (call(FIND_CLOCK, (int) pid, clock) != 0 || call(READ_CLOCK, clock.get(JAVA_INT, 0), time) != 0) {
                throw new IOException("Process " + pid + " has ended");
            }
            return time.getAtIndex(JAVA_LONG, 0) + time.getAtIndex(JAVA_LONG, 1) / 1e9;
        }
    }

    private static int call(MethodHandle function, int id, MemorySegment result) {
        try {
            return (int) function.invokeExact(id, result);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("restricted") // ./bench grants native access.
    private static MethodHandle link(String name) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));
    }
}
