package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.load.LoadGenerator;
import io.reactor.benchmarks.load.TlsLoad;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/** What a server did under load for a time. */
record Round(long messages, double wallSeconds, CpuTime cpu, Histogram latencyNanos) {
    /** Keeps connecting and first reads out of the figures. */
    static final Duration LEAD_IN = Duration.ofMillis(150);

    static Round measure(ServerProcess server, Load load, Duration time) throws IOException {
        Round round = (load instanceof TlsLoad secured ? secured.inner() : load) instanceof H2Load outside
                ? outside.measure(server, time)
                : generate(server, load, time);
        server.awaitIdle();
        return round;
    }

    private static Round generate(ServerProcess server, Load load, Duration time) throws IOException {
        try (var generator = new LoadGenerator(load)) {
            generator.connect(server.address(), load.clients());
            generator.exchangeOnce();
            generator.run(LEAD_IN);
            CpuTime before = server.cpuTime();
            long start = System.nanoTime();
            Histogram latencyNanos = generator.run(time);
            double wallSeconds = (System.nanoTime() - start) / 1e9;
            CpuTime cpu = server.cpuTime().minus(before);
            generator.drain();
            return new Round(latencyNanos.getTotalCount(), wallSeconds, cpu, latencyNanos);
        }
    }

    double perCpuSecond() {
        return messages / cpu.totalSeconds();
    }

    double micros(double percentile) {
        return latencyNanos.getValueAtPercentile(percentile) / 1e3;
    }

    @Override
    public String toString() {
        return "%s per CPU second, %s per second, p99 %s µs"
                .formatted(
                        Table.number(perCpuSecond()), Table.number(messages / wallSeconds), Table.number(micros(99)));
    }
}
