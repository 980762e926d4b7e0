package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.Row;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Side;
import io.reactor.benchmarks.report.Unit;
import java.io.IOException;
import java.util.ArrayList;

/**
 * A row whose figure is one number that each side can be asked for, such as a time or a size.
 *
 * @param samples how often to ask each side; they take turns
 */
public record SampledRow(String name, String work, Goal goal, Unit unit, int samples, Sampler ours, Sampler netty)
        implements Row {
    /** Takes one sample. */
    public interface Sampler {
        double take(Settings settings) throws IOException, InterruptedException;
    }

    public Result measure(Settings settings) throws IOException, InterruptedException {
        var ourValues = new ArrayList<Double>();
        var theirValues = new ArrayList<Double>();
        for (int i = 0; i < samples; i++) {
            ourValues.add(ours.take(settings));
            if (settings.includesNetty()) {
                theirValues.add(netty.take(settings));
            }
        }
        return new Result(
                unit,
                new Side("io.reactor", new Samples(ourValues)),
                theirValues.isEmpty() ? null : new Side("Netty", new Samples(theirValues)),
                "");
    }
}
