package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds Netty's best server for a row, by varying one choice at a time and keeping what wins. A candidate is warmed only
 * until its compilers fall quiet, and the winner stays running, warm, until the trial is closed.
 */
final class NettyTrial implements AutoCloseable {
    private final NetworkRow row;
    private final Settings settings;
    private final int core;
    private final Set<NettyVariant> tried = new HashSet<>();
    private NettyVariant best;
    private @Nullable ServerProcess bestServer;
    private double bestPerCpuSecond;

    NettyTrial(NetworkRow row, Settings settings, int core) {
        this.row = row;
        this.settings = settings;
        this.core = core;
        best = new NettyVariant(
                settings.nettyTransports().getFirst(),
                settings.nettyAllocators().getFirst(),
                row.pipelines().getFirst());
    }

    ServerProcess findBest() throws IOException {
        if (settings.hasTrial()) {
            for (NettyPipeline pipeline : row.pipelines()) {
                attempt(best.with(pipeline));
            }
            for (NettyTransport transport : settings.nettyTransports()) {
                attempt(best.with(transport));
            }
            for (NettyAllocator allocator : settings.nettyAllocators()) {
                attempt(best.with(allocator));
            }
        }
        if (bestServer == null) {
            bestServer = start(best);
        }
        return bestServer;
    }

    /** Names the best server's settings. */
    String describe() {
        return best + (tried.isEmpty() ? "; no trial" : "");
    }

    @Override
    public void close() {
        if (bestServer != null) {
            bestServer.close();
        }
    }

    private void attempt(NettyVariant variant) throws IOException {
        // Netty's datagram channels never use a buffer ring.
        boolean repeats = variant.pipeline().isDatagram() && variant.transport() == NettyTransport.IO_URING_BUFFER_RING;
        if (repeats || !tried.add(variant)) {
            return;
        }
        if (!variant.transport().isAvailable()) {
            System.err.printf("%s: Netty cannot use %s here%n", row.name(), variant.transport());
            return;
        }
        ServerProcess server = start(variant);
        ServerProcess loser = server;
        try {
            Round.warmUpUntilCompiled(server, row.load(), settings.serverWarmup());
            double perCpuSecond = Round.measure(
                            server, row.load(), settings.measured().dividedBy(2))
                    .perCpuSecond();
            System.err.printf(
                    "%s: trial of %s: %s per CPU second, after %.1f s of warm-up%n",
                    row.name(),
                    variant,
                    Table.number(perCpuSecond),
                    server.warmedFor().toMillis() / 1e3);
            if (perCpuSecond > bestPerCpuSecond) {
                loser = bestServer;
                best = variant;
                bestServer = server;
                bestPerCpuSecond = perCpuSecond;
            }
        } finally {
            if (loser != null) {
                loser.close();
            }
        }
    }

    private ServerProcess start(NettyVariant variant) throws IOException {
        return ServerProcess.netty(variant, row.load(), settings.nettyFlags(), core);
    }
}
