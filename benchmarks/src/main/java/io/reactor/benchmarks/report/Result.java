package io.reactor.benchmarks.report;

import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What was measured in a row. The sides have equally many samples, taken in turns.
 *
 * @param rival null in a one-sided run
 * @param note what a reader must know besides, if anything
 */
public record Result(Unit unit, Side ours, @Nullable Side rival, String note) {
    public Result {
        if (rival != null
                && rival.samples().values().size() != ours.samples().values().size()) {
            throw new IllegalArgumentException("Both sides need the same number of samples");
        }
    }

    /** Returns how many times better we did in each turn. */
    Samples ratios() {
        Samples theirs = Objects.requireNonNull(rival).samples();
        return unit.moreIsBetter() ? ours.samples().over(theirs) : theirs.over(ours.samples());
    }

    /** Returns our p99 over the rival's in each turn. */
    Samples p99Shares() {
        return rival == null ? Samples.of(Double.NaN) : ours.p99Micros().over(rival.p99Micros());
    }

    /** Returns our figure over the rival's, or NaN if there is none. */
    double share(ToDoubleFunction<Side> figure) {
        return rival == null ? Double.NaN : figure.applyAsDouble(ours) / figure.applyAsDouble(rival);
    }
}
