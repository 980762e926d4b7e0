package io.reactor.benchmarks.report;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The one table of results. */
public final class ResultTable {
    private static final String CAPTION = "A ratio above 1× is in our favour, and ± is half the range of the rounds."
            + " Each pair of figures is io.reactor / its rival; for CPU and latency, less is better.";
    private static final List<String> HEADINGS = List.of(
            "row",
            "ratio",
            "goal",
            "verdict",
            "figures",
            "user CPU, ns",
            "p50, µs",
            "p99, µs",
            "p99.9, µs",
            "work",
            "set-up");

    private ResultTable() {}

    /** Has a line for each row, also for one that has no result. */
    public static Table of(List<? extends Row> rows, Map<String, Result> results) {
        var table = new Table(CAPTION, HEADINGS.toArray(String[]::new));
        for (Row row : rows) {
            Result result = results.get(row.name());
            if (result == null) {
                String none = Table.NONE;
                table.add(
                        row.name(),
                        none,
                        row.goal(),
                        "**not measured**",
                        none,
                        none,
                        none,
                        none,
                        none,
                        row.work(),
                        none);
            } else {
                add(table, row, result);
            }
        }
        return table;
    }

    private static void add(Table table, Row row, Result result) {
        Side rival = result.rival();
        table.add(
                row.name(),
                rival == null
                        ? Table.NONE
                        : Table.ratio(result.ratios().median())
                                + result.ratios().spread(),
                row.goal(),
                rival == null ? Table.NONE : verdict(result, row.goal()),
                (rival == null
                                ? result.ours().samples()
                                : pair(result, side -> side.samples().median())) + " "
                        + result.unit().label(),
                pair(result, Side::userNanos) + share(Samples.of(result.share(Side::userNanos))),
                pair(result, Side::p50Micros),
                pair(result, side -> side.p99Micros().median()) + share(result.p99Shares()),
                pair(result, Side::p999Micros),
                row.work(),
                result.ours().label()
                        + (rival == null ? "" : " / " + rival.label())
                        + (result.note().isEmpty() ? "" : "; " + result.note()));
    }

    private static String verdict(Result result, Goal goal) {
        Verdict verdict = Verdict.of(result, goal);
        String word = verdict == Verdict.MET || verdict == Verdict.LEVEL
                ? verdict.word
                : "**" + verdict.describe(result, goal) + "**";
        P99Verdict p99 = P99Verdict.of(result);
        return p99 == P99Verdict.NOT_BEHIND ? word : word + ", **" + p99.words + "**";
    }

    private static String pair(Result result, ToDoubleFunction<Side> figure) {
        double ours = figure.applyAsDouble(result.ours());
        Side rival = result.rival();
        if (Double.isNaN(ours)) {
            return Table.NONE;
        }
        return Table.number(ours) + (rival == null ? "" : " / " + Table.number(figure.applyAsDouble(rival)));
    }

    private static String share(Samples shares) {
        return Double.isFinite(shares.median()) ? " = " + shares : "";
    }
}
