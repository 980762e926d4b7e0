package io.reactor.benchmarks.report;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Repeated measurements of one figure, in the order in which they were taken. */
public record Samples(List<Double> values) {
    /** How often luck alone may put the true median outside a bound. */
    private static final double CHANCE = 0.05;

    public Samples {
        values = List.copyOf(values);
    }

    public static Samples of(double only) {
        return new Samples(List.of(only));
    }

    public static <T> Samples of(Collection<T> measurements, ToDoubleFunction<T> figure) {
        return new Samples(measurements.stream().map(figure::applyAsDouble).toList());
    }

    /** Between two samples it takes the geometric mean, so that swapping the sides of a ratio gives its reciprocal. */
    public double median() {
        return Math.sqrt(ranked((values.size() - 1) / 2) * ranked(values.size() / 2));
    }

    /** Returns what the true median is very likely at least: the least of 5 samples, or the sixth least of 20. */
    double lowerBound() {
        return ranked(strays());
    }

    double upperBound() {
        return ranked(values.size() - 1 - strays());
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

    private double ranked(int rank) {
        return values.stream().sorted().toList().get(rank);
    }

    /** Returns how many samples at one end a sign test lets us pass over. */
    private int strays() {
        int count = values.size();
        double exactly = Math.pow(0.5, count);
        double atMost = exactly;
        for (int strays = 0; strays < count / 2; strays++) {
            exactly *= (count - strays) / (strays + 1.0);
            atMost += exactly;
            if (atMost > CHANCE) {
                return strays;
            }
        }
        return 0;
    }
}
