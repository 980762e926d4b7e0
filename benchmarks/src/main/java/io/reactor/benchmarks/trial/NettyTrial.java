package io.reactor.benchmarks.trial;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.openjdk.jmh.runner.RunnerException;

/** Finds Netty's best set-up for a row, by varying one choice at a time and keeping what wins. */
public final class NettyTrial {
    private final TunedRow row;
    private final Judge judge;
    private final Set<NettyVariant> tried = new HashSet<>();
    private NettyVariant best;
    private double bestScore;

    /** Measures a set-up. More is better. */
    public interface Judge {
        double score(NettyVariant variant) throws IOException, RunnerException;
    }

    private NettyTrial(TunedRow row, NettyVariant start, Judge judge) {
        this.row = row;
        this.judge = judge;
        best = start;
    }

    public static NettyVariant findBest(TunedRow row, NettyVariant start, Judge judge)
            throws IOException, RunnerException {
        var trial = new NettyTrial(row, start, judge);
        NettyChoices choices = row.choices();
        if (!choices.areSeveral()) {
            return start;
        }
        for (NettyPipeline pipeline : choices.pipelines()) {
            trial.attempt(trial.best.with(pipeline));
        }
        for (NettyTransport transport : choices.transports()) {
            trial.attempt(trial.best.with(transport));
        }
        for (NettyAllocator allocator : choices.allocators()) {
            trial.attempt(trial.best.with(allocator));
        }
        System.out.printf("%s: %s%n", row.name(), trial.best);
        return trial.best;
    }

    private void attempt(NettyVariant variant) throws IOException, RunnerException {
        if (!tried.add(variant)) {
            return;
        }
        if (!variant.transport().isAvailable()) {
            System.err.printf("%s: Netty cannot use %s here%n", row.name(), variant.transport());
            return;
        }
        double score = judge.score(variant);
        System.err.printf("%s: %s scores %s%n", row.name(), variant, Table.number(score));
        if (score > bestScore) {
            best = variant;
            bestScore = score;
        }
    }
}
