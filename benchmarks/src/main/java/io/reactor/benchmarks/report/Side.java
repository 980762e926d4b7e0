package io.reactor.benchmarks.report;

/**
 * One library's figures in a row. Those that the row does not measure are NaN.
 *
 * @param label how it was set up
 * @param userNanos user CPU for each message
 */
public record Side(
        String label, Samples samples, double userNanos, double p50Micros, Samples p99Micros, double p999Micros) {
    public Side(String label, Samples samples) {
        this(label, samples, Double.NaN, Double.NaN, Samples.of(Double.NaN), Double.NaN);
    }
}
