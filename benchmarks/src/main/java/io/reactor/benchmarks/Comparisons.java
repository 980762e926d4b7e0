package io.reactor.benchmarks;

import io.reactor.benchmarks.harness.SampledRow;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.micro.MicroComparison;
import io.reactor.benchmarks.micro.MicroRow;
import io.reactor.benchmarks.network.MemoryComparison;
import io.reactor.benchmarks.network.MemoryRow;
import io.reactor.benchmarks.network.NetworkComparison;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.Row;
import io.reactor.benchmarks.trial.NettyTrial;
import io.reactor.benchmarks.trial.NettyVariant;
import io.reactor.benchmarks.trial.NettyWinners;
import io.reactor.benchmarks.trial.TunedRow;
import java.io.IOException;
import java.util.Optional;
import org.openjdk.jmh.runner.RunnerException;

/** Hands each row to what measures its kind, with Netty set up as it did best. */
final class Comparisons implements AutoCloseable {
    private final Settings settings;
    private final NettyWinners winners = new NettyWinners(Settings.root().resolve("benchmarks/netty-best.tsv"));
    private final NetworkComparison network;
    private final MemoryComparison memory;
    private final MicroComparison micro;

    Comparisons(Settings settings) throws IOException {
        this.settings = settings;
        network = new NetworkComparison(settings);
        memory = new MemoryComparison(settings);
        micro = new MicroComparison(settings);
    }

    /** Returns nothing for a row that Netty cannot do with these settings. */
    Optional<Result> measure(Row row) throws IOException, InterruptedException, RunnerException {
        if (!(row instanceof NetworkRow)) {
            network.close();
        }
        if (row instanceof SampledRow sampled) {
            return Optional.of(sampled.measure(settings));
        }
        NettyVariant netty = winners.of((TunedRow) row).forcedBy(settings);
        if (settings.includesNetty() && !netty.pipeline().runsOn(netty.transport())) {
            System.out.printf("%n%s is left out: Netty cannot do it on %s.%n", row.name(), netty.transport());
            return Optional.empty();
        }
        return Optional.of(
                switch (row) {
                    case NetworkRow networkRow -> network.measure(networkRow, netty);
                    case MemoryRow memoryRow -> memory.measure(memoryRow, netty);
                    default -> micro.measure((MicroRow) row, netty);
                });
    }

    void findNettysBest(Row row) throws IOException, RunnerException {
        if (row instanceof TunedRow tuned) {
            winners.put(tuned, NettyTrial.findBest(tuned, winners.of(tuned), netty -> switch (row) {
                case NetworkRow networkRow -> network.score(networkRow, netty);
                case MemoryRow memoryRow -> memory.score(memoryRow, netty);
                default -> micro.score((MicroRow) row, netty);
            }));
        }
    }

    @Override
    public void close() {
        network.close();
    }
}
