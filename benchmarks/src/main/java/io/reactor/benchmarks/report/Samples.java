package io.reactor.benchmarks.report;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Repeated measurements of one figure, in the order in which they were taken. */
public record Samples(List<Double> values) {
    public Samples {
        values = List.copyOf(values);
    }

    public static <T> Samples of(Collection<T> measurements, ToDoubleFunction<T> figure) {
        return new Samples(measurements.stream().map(figure::applyAsDouble).toList());
    }

    public double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double min() {
        return Collections.min(values);
    }

    double max() {
        return Collections.max(values);
    }

    /** Divides sample by sample, because a shared machine's speed shifts from one minute to the next. */
    Samples over(Samples others) {
        return new Samples(IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) / others.values.get(i))
                .toList());
    }

    /** Returns half the range as a share of the median, or both ends if it is too wide for that to make sense. */
    String spread() {
        double spread = (max() - min()) / 2 / median();
        if (values.size() == 1 || !Double.isFinite(spread)) {
            return "";
        }
        return spread < 0.5
                ? String.format(Locale.ROOT, " ±%.0f%%", 100 * spread)
                : " (" + Table.number(min()) + " to " + Table.number(max()) + ")";
    }

    @Override
    public String toString() {
        return Table.number(median()) + spread();
    }
}
