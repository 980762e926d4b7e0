package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Table;
import io.reactor.channel.Transport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Measures network rows in alternating rounds, and gathers the tables. */
public final class NetworkComparison {
    private final Settings settings;
    private final Table ratios;
    private final Table figures;

    public NetworkComparison(Settings settings) {
        this.settings = settings;
        ratios = new Table(
                "Network: %s, the median of the rounds' ratios. More is better for messages, less for user CPU and latency."
                        .formatted(
                                settings.against() == null
                                        ? "io.reactor over Netty"
                                        : settings.transport() + " over " + settings.against()),
                "row",
                "work",
                "messages per CPU second",
                "goal",
                "user CPU per message",
                "messages per second",
                "p50",
                "p99");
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
        if (settings.includesNetty()
                && !row.pipelines().isEmpty()
                && !row.pipelines().getFirst().runsOn(settings.nettyTransports().getFirst())) {
            System.out.printf("%n%s is left out: Netty has no segmented packets on NIO.%n", row.name());
            return;
        }
        try (var cores = new Cores();
                var ours = ServerProcess.ours(row, settings.transport(), settings.ourFlags(), cores.serverCore())) {
            Transport against = settings.against();
            if (against != null) {
                try (var other = ServerProcess.ours(row, against, settings.ourFlags(), cores.serverCore())) {
                    compare(row, Side.ours(ours), Side.ours(other));
                }
            } else if (settings.includesNetty() && row.pipelines().isEmpty()) {
                try (var plain = ServerProcess.plainSockets(row.load(), settings.commonFlags(), cores.serverCore())) {
                    compare(row, Side.ours(ours), new Side("JDK sockets (virtual threads)", plain, new ArrayList<>()));
                }
            } else if (settings.includesNetty()) {
                try (var trial = new NettyTrial(row, settings, cores.serverCore())) {
                    ServerProcess netty = trial.findBest();
                    compare(
                            row,
                            Side.ours(ours),
                            new Side("Netty (" + trial.describe() + ")", netty, new ArrayList<>()));
                }
            } else {
                alternate(row, List.of(Side.ours(ours)));
            }
        }
    }

    public List<Table> tables() {
        return List.of(ratios, figures);
    }

    private void compare(NetworkRow row, Side ours, Side other) throws IOException {
        alternate(row, List.of(ours, other));
        ratios.add(
                row.name(),
                row.work(),
                ours.over(other, Round::perCpuSecond),
                settings.against() == null ? settings.goal(row.goal()) : Table.NONE,
                ours.over(other, Round::userNanosEach),
                ours.over(other, Round::perWallSecond),
                ours.over(other, Round::p50Micros),
                ours.over(other, Round::p99Micros));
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
