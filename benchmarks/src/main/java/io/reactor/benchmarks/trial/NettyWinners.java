package io.reactor.benchmarks.trial;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Netty's best set-up for each row, as the last trial found it, in a file of tab-separated values. */
public final class NettyWinners {
    private static final String HEADING = "row\ttransport\tallocator\tpipeline";

    private final Path file;
    private final Map<String, NettyVariant> winners = new TreeMap<>();

    public NettyWinners(Path file) throws IOException {
        this.file = file;
        for (String line : Files.readAllLines(file).stream().skip(1).toList()) {
            String[] cells = line.split("\t", -1);
            if (cells.length != 4) {
                throw new IOException("This line of " + file + " needs four cells: " + line);
            }
            winners.put(
                    cells[0],
                    new NettyVariant(
                            NettyTransport.valueOf(cells[1]),
                            NettyAllocator.valueOf(cells[2]),
                            NettyPipeline.valueOf(cells[3])));
        }
    }

    /** Returns the row's first choices if it has had no trial. */
    public NettyVariant of(TunedRow row) {
        NettyVariant winner = winners.getOrDefault(row.name(), row.choices().first());
        if (!row.choices().allow(winner)) {
            throw new IllegalStateException(
                    file + " gives " + row.name() + " a set-up that it does not allow: " + winner);
        }
        return winner;
    }

    public void put(TunedRow row, NettyVariant best) throws IOException {
        winners.put(row.name(), best);
        var lines = new ArrayList<>(List.of(HEADING));
        winners.forEach((name, winner) -> lines.add(String.join(
                "\t",
                name,
                winner.transport().name(),
                winner.allocator().name(),
                winner.pipeline().name())));
        Files.write(file, lines);
    }
}
