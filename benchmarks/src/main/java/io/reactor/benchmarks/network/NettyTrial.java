package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.harness.Table;
import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Finds Netty's best server for a row, by varying one choice at a time and keeping what wins. */
final class NettyTrial {
    private final NetworkRow row;
    private final Settings settings;
    private final int core;
    private final Set<NettyVariant> tried = new HashSet<>();
    private NettyVariant best;
    private double bestPerCpuSecond;

    NettyTrial(NetworkRow row, Settings settings, int core) {
        this.row = row;
        this.settings = settings;
        this.core = core;
        best = new NettyVariant(
                NettyTransport.EPOLL, NettyAllocator.ADAPTIVE, row.pipelines().getFirst());
    }

    NettyVariant findBest() throws IOException {
        if (settings.isQuick()) {
            return best;
        }
        for (NettyPipeline pipeline : row.pipelines()) {
            attempt(best.with(pipeline));
        }
        for (NettyTransport transport : NettyTransport.values()) {
            attempt(best.with(transport));
        }
        for (NettyAllocator allocator : NettyAllocator.values()) {
            attempt(best.with(allocator));
        }
        return best;
    }

    private void attempt(NettyVariant variant) throws IOException {
        if (!tried.add(variant)) {
            return;
        }
        if (!variant.transport().isAvailable()) {
            System.err.printf("%s: Netty cannot use %s here%n", row.name(), variant.transport());
            return;
        }
        try (var server = ServerProcess.netty(variant, settings.nettyFlags(), core)) {
            Round.warmUp(server, row.load(), settings.serverWarmup());
            double perCpuSecond = Round.measure(
                            server, row.load(), settings.measured().dividedBy(2))
                    .perCpuSecond();
            System.err.printf("%s: trial of %s: %s per CPU second%n", row.name(), variant, Table.number(perCpuSecond));
            if (perCpuSecond > bestPerCpuSecond) {
                best = variant;
                bestPerCpuSecond = perCpuSecond;
            }
        }
    }
}
