package io.reactor.benchmarks.report;

/** One piece of work that both libraries do, and one line of the table. */
public interface Row {
    /** Returns what picks this row on the command line. */
    String name();

    /** Returns the work in a few words. */
    String work();

    Goal goal();
}
