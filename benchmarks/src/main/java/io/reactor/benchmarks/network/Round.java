package io.reactor.benchmarks.network;

import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/** What a server did under load for a time. */
record Round(long messages, double wallSeconds, CpuTime cpu, double p50Micros, double p99Micros) {
    /** Keeps connecting and first reads out of the figures. */
    private static final Duration LEAD_IN = Duration.ofMillis(300);

    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(5);

    static Round measure(ServerProcess server, Load load, Duration time) throws IOException {
        try (var generator = new LoadGenerator(load)) {
            generator.connect(server.port());
            generator.run(LEAD_IN);
            CpuTime before = server.cpuTime();
            long start = System.nanoTime();
            Histogram latencyNanos = generator.run(time);
            double wallSeconds = (System.nanoTime() - start) / 1e9;
            CpuTime cpu = server.cpuTime().minus(before);
            generator.drain(DRAIN_TIMEOUT);
            return new Round(
                    latencyNanos.getTotalCount(),
                    wallSeconds,
                    cpu,
                    latencyNanos.getValueAtPercentile(50) / 1e3,
                    latencyNanos.getValueAtPercentile(99) / 1e3);
        }
    }

    /** Connects twice, because the first close makes the JIT throw code away. */
    static void warmUp(ServerProcess server, Load load, Duration time) throws IOException {
        measure(server, load, Duration.ZERO);
        measure(server, load, time.minus(LEAD_IN));
    }

    double perCpuSecond() {
        return messages / cpu.totalSeconds();
    }

    double perWallSecond() {
        return messages / wallSeconds;
    }

    double userNanosEach() {
        return cpu.userSeconds() * 1e9 / messages;
    }

    double busyPercent() {
        return 100 * cpu.totalSeconds() / wallSeconds;
    }
}
