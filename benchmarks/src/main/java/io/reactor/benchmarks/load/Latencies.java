package io.reactor.benchmarks.load;

import io.reactor.benchmarks.report.Samples;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * How long the replies of a run took, in nanoseconds.
 *
 * @param slices each of a stretch of time; only a {@link PacedLoad} has more than one
 */
public record Latencies(List<Histogram> slices) {
    public Latencies(Histogram only) {
        this(List.of(only));
    }

    public long count() {
        return slices.stream().mapToLong(Histogram::getTotalCount).sum();
    }

    /** Returns a percentile of all replies together. */
    public double micros(double percentile) {
        var all = new Histogram(3);
        slices.forEach(all::add);
        return all.getValueAtPercentile(percentile) / 1e3;
    }

    /** Returns the median of the slices' p99, which a stall in a few of them leaves as it is. */
    public double usualP99Micros() {
        return Samples.of(slices, slice -> slice.getValueAtPercentile(99) / 1e3).median();
    }

    /** Returns the number of slices in which a reply took longer than this. */
    public long slicesOver(Duration time) {
        return slices.stream()
                .filter(slice -> slice.getMaxValue() > time.toNanos())
                .count();
    }
}
