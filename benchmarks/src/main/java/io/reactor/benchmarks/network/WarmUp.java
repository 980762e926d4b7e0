package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.load.Load;
import java.io.IOException;
import java.time.Duration;

/** Puts a server under load, in slices that each connect and close, since the first close makes the JIT throw code away. */
final class WarmUp {
    /** The share of a core below which the JIT counts as done. */
    static final double QUIET_COMPILERS = 0.04;

    private static final Duration SLICE = Duration.ofMillis(500);
    private static final int STEADY_SLICES = 2;
    private static final double STILL_RISING = 1.05;

    private WarmUp() {}

    /** Goes on until the JIT is quiet and the server gets no faster, unless the settings fix the time. */
    static void run(ServerProcess server, Load load, Settings settings) throws IOException {
        long start = System.nanoTime();
        long messages = 0;
        double best = 0;
        int steadySlices = 0;
        do {
            Round slice = Round.measure(server, load, SLICE);
            messages += slice.messages();
            boolean steady = slice.compilerShare() <= QUIET_COMPILERS && slice.perCpuSecond() <= STILL_RISING * best;
            steadySlices = steady ? steadySlices + 1 : 0;
            best = Math.max(best, slice.perCpuSecond());
        } while (System.nanoTime() - start < settings.serverWarmupLimit().toNanos()
                && (settings.fixesWarmup() || steadySlices < STEADY_SLICES || messages < load.leastWarmupMessages()));
    }
}
