package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Latencies;
import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.load.LoadGenerator;
import io.reactor.benchmarks.load.TlsLoad;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.time.Duration;

/**
 * What a server did under load for a time.
 *
 * @param compilerShare of a core, leaving out what the JIT did for the connects and handshakes before that time
 */
record Round(long messages, double wallSeconds, CpuTime cpu, double compilerShare, Latencies latencies) {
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
            Latencies latencies = generator.run(time);
            meter.stop();
            generator.drain();
            return meter.round(latencies.count(), latencies);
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

        Round round(long messages, Latencies latencies) {
            return new Round(messages, wallSeconds, cpu, compilerSeconds / wallSeconds, latencies);
        }
    }

    double perCpuSecond() {
        return messages / cpu.totalSeconds();
    }

    @Override
    public String toString() {
        return "%s per CPU second, %s per second, p99 %s µs"
                .formatted(
                        Table.number(perCpuSecond()),
                        Table.number(messages / wallSeconds),
                        Table.number(latencies.micros(99)));
    }
}
