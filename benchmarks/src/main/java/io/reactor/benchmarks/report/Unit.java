package io.reactor.benchmarks.report;

/** What a row's samples count. */
public record Unit(String label, boolean moreIsBetter) {
    /** A unit of which less is better, such as {@code ms} or {@code bytes}. */
    public static Unit cost(String label) {
        return new Unit(label, false);
    }
}
