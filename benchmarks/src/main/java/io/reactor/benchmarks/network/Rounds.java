package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Latencies;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Side;
import java.util.List;

/** The rounds of one side of a row, and the figures that come from them. */
record Rounds(String label, List<Round> all) {
    boolean wereCompiling() {
        return Samples.of(all, Round::compilerShare).median() > WarmUp.QUIET_COMPILERS;
    }

    Side throughput() {
        Samples p99 = Samples.of(all, round -> round.latencies().micros(99));
        return new Side(label, Samples.of(all, Round::perCpuSecond), userNanos(), p50Micros(), p99, Double.NaN);
    }

    /** The p99.9 is always of all replies together, so that a stall in only a few rounds still shows. */
    Side latency(Samples p99Micros) {
        return new Side(
                label,
                p99Micros,
                userNanos(),
                p50Micros(),
                p99Micros,
                latencies().micros(99.9));
    }

    Samples usualP99Micros() {
        return Samples.of(all, round -> round.latencies().usualP99Micros());
    }

    Latencies latencies() {
        return new Latencies(all.stream()
                .flatMap(round -> round.latencies().slices().stream())
                .toList());
    }

    private double p50Micros() {
        return Samples.of(all, round -> round.latencies().micros(50)).median();
    }

    /** User time is sampled, so it is taken over all rounds together. */
    private double userNanos() {
        double seconds =
                all.stream().mapToDouble(round -> round.cpu().userSeconds()).sum();
        return 1e9 * seconds / all.stream().mapToLong(Round::messages).sum();
    }
}
