package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.harness.SampledRow;
import io.reactor.benchmarks.startup.FootprintRows;
import java.util.List;

/** The rows whose figure is one number for each side, such as a time or a size. */
public final class SampledRows {
    private SampledRows() {}

    public static List<SampledRow> all() {
        return FootprintRows.all();
    }
}
