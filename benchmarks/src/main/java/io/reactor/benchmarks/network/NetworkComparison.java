package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.harness.Samples;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.harness.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Measures network rows in alternating rounds, and gathers the tables. */
public final class NetworkComparison {
    private final Settings settings;
    private final Table ratios = new Table(
            "Network: io.reactor over Netty, the median of the rounds' ratios. More is better for messages, less for user CPU and latency.",
            "row",
            "work",
            "messages per CPU second",
            "goal",
            "user CPU per message",
            "messages per second",
            "p50",
            "p99");
    private final Table figures;

    public NetworkComparison(Settings settings) {
        this.settings = settings;
        figures = new Table(
                "Network: medians of %d rounds of %d s, ± half the range. CPU is that of the server's whole process."
                        .formatted(settings.rounds(), settings.measured().toSeconds()),
                "row",
                "server",
                "messages per CPU second",
                "user ns per message",
                "messages per second",
                "core busy, %",
                "p50, µs",
                "p99, µs");
    }

    public void measure(NetworkRow row) throws IOException {
        try (var cores = new Cores()) {
            int core = cores.serverCore();
            if (!settings.includesNetty()) {
                try (var ours = ServerProcess.ours(row.example(), settings.ourFlags(), core)) {
                    alternate(row, List.of(Side.ours(ours)));
                }
                return;
            }
            NettyVariant variant = new NettyTrial(row, settings, core).findBest();
            try (var ours = ServerProcess.ours(row.example(), settings.ourFlags(), core);
                    var netty = ServerProcess.netty(variant, settings.nettyFlags(), core)) {
                compare(row, Side.ours(ours), new Side("Netty (" + variant + ")", netty, new ArrayList<>()));
            }
        }
    }

    public List<Table> tables() {
        return List.of(ratios, figures);
    }

    private void compare(NetworkRow row, Side ours, Side netty) throws IOException {
        alternate(row, List.of(ours, netty));
        ratios.add(
                row.name(),
                row.work(),
                ours.over(netty, Round::perCpuSecond),
                row.goal(),
                ours.over(netty, Round::userNanosEach),
                ours.over(netty, Round::perWallSecond),
                ours.over(netty, Round::p50Micros),
                ours.over(netty, Round::p99Micros));
    }

    private void alternate(NetworkRow row, List<Side> sides) throws IOException {
        for (Side side : sides) {
            Round.warmUp(side.server(), row.load(), settings.serverWarmup());
        }
        for (int number = 0; number < settings.rounds(); number++) {
            for (Side side : number % 2 == 0 ? sides : sides.reversed()) {
                Round round = Round.measure(side.server(), row.load(), settings.measured());
                side.rounds().add(round);
                System.err.printf(
                        "%s: %s: %s per CPU second%n", row.name(), side.label(), Table.number(round.perCpuSecond()));
            }
        }
        for (Side side : sides) {
            figures.add(
                    row.name(),
                    side.label(),
                    side.samples(Round::perCpuSecond),
                    side.samples(Round::userNanosEach),
                    side.samples(Round::perWallSecond),
                    Table.number(side.samples(Round::busyPercent).median()),
                    side.samples(Round::p50Micros),
                    side.samples(Round::p99Micros));
        }
    }

    private record Side(String label, ServerProcess server, List<Round> rounds) {
        static Side ours(ServerProcess server) {
            return new Side("io.reactor (" + server.transport() + ")", server, new ArrayList<>());
        }

        Samples samples(ToDoubleFunction<Round> figure) {
            return Samples.of(rounds, figure);
        }

        String over(Side other, ToDoubleFunction<Round> figure) {
            // Round by round, because a shared machine's speed shifts from one minute to the next.
            List<Integer> numbers = IntStream.range(0, rounds.size()).boxed().toList();
            return Table.ratio(Samples.of(
                            numbers,
                            i -> figure.applyAsDouble(rounds.get(i)) / figure.applyAsDouble(other.rounds.get(i)))
                    .median());
        }
    }
}
