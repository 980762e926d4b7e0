package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.load.LoadGenerator;
import io.reactor.benchmarks.load.TlsLoad;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/**
 * What a server did under load for a time.
 *
 * @param compilerShare of a core, leaving out what the JIT did for the connects and handshakes before that time
 */
record Round(long messages, double wallSeconds, CpuTime cpu, double compilerShare, Histogram latencyNanos) {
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
            var meter = new Meter(server);
            Histogram latencyNanos = generator.run(time);
            meter.stop();
            generator.drain();
            return meter.round(latencyNanos.getTotalCount(), latencyNanos);
        }
    }

    /** Measures a server from when it is made until it is stopped. */
    static final class Meter {
        private final ServerProcess server;
        private final long startNanos;
        private double compilerSeconds;
        private CpuTime cpu;
        private double wallSeconds;

        Meter(ServerProcess server) throws IOException {
            this.server = server;
            compilerSeconds = server.compilerSeconds();
            cpu = server.cpuTime();
            startNanos = System.nanoTime();
        }

        void stop() throws IOException {
            wallSeconds = (System.nanoTime() - startNanos) / 1e9;
            cpu = server.cpuTime().minus(cpu);
            compilerSeconds = server.compilerSeconds() - compilerSeconds;
        }

        Round round(long messages, Histogram latencyNanos) {
            return new Round(messages, wallSeconds, cpu, compilerSeconds / wallSeconds, latencyNanos);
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
