package io.reactor.benchmarks.harness;

/** One piece of work that both libraries do. */
public interface Row {
    /** Returns what picks this row on the command line. */
    String name();

    /** Returns the work in a few words. */
    String work();
}
