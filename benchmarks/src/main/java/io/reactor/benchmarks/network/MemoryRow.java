package io.reactor.benchmarks.network;

import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.trial.NettyChoices;
import io.reactor.benchmarks.trial.TunedRow;

/** A server's memory for each idle connection. Each client of the load has one exchange, and then stays silent. */
public record MemoryRow(NetworkRow servers) implements TunedRow {
    @Override
    public String name() {
        return servers.name();
    }

    @Override
    public String work() {
        return servers.work();
    }

    @Override
    public Goal goal() {
        return servers.goal();
    }

    @Override
    public NettyChoices choices() {
        return servers.choices();
    }
}
