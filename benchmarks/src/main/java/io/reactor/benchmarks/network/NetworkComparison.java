package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.load.PacedLoad;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.Side;
import io.reactor.benchmarks.report.Unit;
import io.reactor.benchmarks.trial.NettyVariant;
import io.reactor.channel.Transport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Measures network rows in alternating rounds. A row takes over the last row's processes if it would start the same. */
public final class NetworkComparison implements AutoCloseable {
    private static final Unit THROUGHPUT = new Unit("per CPU s", true);
    private static final Unit LATENCY = Unit.cost("µs at p99");
    private static final int TRIAL_ROUNDS = 3;

    /** The machine's p99 drifts within a second, so the sides of a fixed-rate row take turns more often. */
    private static final int PACED_CUTS = 4;

    private final Settings settings;
    private final List<ServerProcess> servers = new ArrayList<>();
    private List<Launch> running = List.of();

    public NetworkComparison(Settings settings) {
        this.settings = settings;
    }

    public Result measure(NetworkRow row, NettyVariant netty) throws IOException {
        try (var cores = new Cores()) {
            var launches = new ArrayList<>(List.of(Launch.ours(row, settings.transport(), settings.ourFlags())));
            Transport against = settings.against();
            if (against != null) {
                launches.add(Launch.ours(row, against, settings.ourFlags()));
            } else if (settings.includesNetty()) {
                launches.add(rival(row, netty));
            }
            start(launches, cores);
            var contenders = new ArrayList<Contender>();
            for (ServerProcess server : servers) {
                boolean isOurs = contenders.isEmpty() || against != null;
                String rival = row.pipelines().isEmpty() ? "JDK sockets on virtual threads" : netty.toString();
                contenders.add(new Contender(row, isOurs ? server.transport() : rival, server));
            }
            alternate(contenders, settings.rounds() * cuts(row));
            return resultOf(row, contenders);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns how well Netty does alone. More is better. */
    public double score(NetworkRow row, NettyVariant netty) throws IOException {
        try (var cores = new Cores();
                var server = new ServerProcess(rival(row, netty), cores)) {
            var contender = new Contender(row, netty.toString(), server);
            alternate(List.of(contender), TRIAL_ROUNDS * cuts(row));
            double median = resultOf(row, List.of(contender)).ours().samples().median();
            return row.load() instanceof PacedLoad ? 1e6 / median : median;
        }
    }

    /** Ends the processes that were kept for the next row. */
    @Override
    public void close() {
        servers.forEach(ServerProcess::close);
        servers.clear();
        running = List.of();
    }

    private static Result resultOf(NetworkRow row, List<Contender> contenders) {
        List<Rounds> rounds = contenders.stream()
                .map(each -> new Rounds(each.label, each.rounds))
                .toList();
        var notes = new ArrayList<String>();
        List<Side> sides;
        if (row.load() instanceof PacedLoad) {
            var paced = new PacedResult(rounds);
            sides = paced.sides();
            notes.add(paced.note());
        } else {
            sides = rounds.stream().map(Rounds::throughput).toList();
        }
        if (rounds.stream().anyMatch(Rounds::wereCompiling)) {
            notes.add("the JIT was still at work");
        }
        return new Result(
                row.load() instanceof PacedLoad ? LATENCY : THROUGHPUT,
                sides.getFirst(),
                sides.size() > 1 ? sides.getLast() : null,
                String.join("; ", notes));
    }

    private static int cuts(NetworkRow row) {
        return row.load() instanceof PacedLoad ? PACED_CUTS : 1;
    }

    private Launch rival(NetworkRow row, NettyVariant netty) throws IOException {
        return row.pipelines().isEmpty()
                ? Launch.plainSockets(row, settings.commonFlags())
                : Launch.netty(
                        row, netty, netty.pipeline().isUntuned() ? settings.commonFlags() : settings.nettyFlags());
    }

    /** Both sides are kept or neither, so that their compilers have always seen the same loads. */
    private void start(List<Launch> launches, Cores cores) throws IOException {
        if (!launches.equals(running)) {
            close();
            for (Launch launch : launches) {
                servers.add(new ServerProcess(launch, cores));
            }
            running = launches;
        }
    }

    private void alternate(List<Contender> contenders, int rounds) throws IOException {
        for (Contender contender : contenders) {
            contender.warmUp();
        }
        for (int number = 0; number < rounds; number++) {
            for (Contender contender : number % 2 == 0 ? contenders : contenders.reversed()) {
                contender.runRound();
            }
        }
    }

    /** One side of a row, and its rounds. */
    private final class Contender {
        private final NetworkRow row;
        private final String label;
        private final ServerProcess server;
        private final List<Round> rounds = new ArrayList<>();

        Contender(NetworkRow row, String label, ServerProcess server) {
            this.row = row;
            this.label = label;
            this.server = server;
        }

        void warmUp() throws IOException {
            long start = System.nanoTime();
            WarmUp.run(server, row.load(), settings);
            if (row.load() instanceof PacedLoad) {
                // Each round's connects and closes give the JIT work, for milliseconds at a time on the loop's core.
                server.demoteCompilers();
                running = List.of(); // No later row may take these processes over.
            }
            System.err.printf("%s: %s: warmed for %.1f s%n", row.name(), label, (System.nanoTime() - start) / 1e9);
        }

        void runRound() throws IOException {
            Round round = Round.measure(server, row.load(), settings.round().dividedBy(cuts(row)));
            if (round.messages() == 0) {
                throw new IOException(label + " answered nothing in a whole round");
            }
            rounds.add(round);
            System.err.printf("%s: %s: %s%n", row.name(), label, round);
        }
    }
}
