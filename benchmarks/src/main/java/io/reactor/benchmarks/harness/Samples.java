package io.reactor.benchmarks.harness;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Repeated measurements of one figure. */
public final class Samples {
    private final double[] sorted;

    private Samples(double[] sorted) {
        this.sorted = sorted;
    }

    public static <T> Samples of(Collection<T> measurements, ToDoubleFunction<T> figure) {
        double[] values = measurements.stream().mapToDouble(figure).toArray();
        Arrays.sort(values);
        return new Samples(values);
    }

    public double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the median, and half the range as a share of it. */
    @Override
    public String toString() {
        double spread = (sorted[sorted.length - 1] - sorted[0]) / 2 / median();
        return Table.number(median())
                + (sorted.length > 1 && Double.isFinite(spread)
                        ? String.format(Locale.ROOT, " ±%.0f%%", 100 * spread)
                        : "");
    }
}
