package io.reactor.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings the performance page and its chart into line with the recorded results. */
public final class Page {
    private static final String START = "<!-- results: written by ./bench -->";
    private static final String END = "<!-- end of results -->";
    private static final String CHART = "performance.svg";

    private Page() {}

    public static void write(Path page, List<? extends Row> rows, ResultFile recorded) throws IOException {
        String text = Files.readString(page);
        int start = text.indexOf(START);
        int end = text.indexOf(END);
        if (start < 0 || end < start) {
            throw new IOException(page + " needs the lines " + START + " and " + END);
        }
        Map<String, ResultFile.Entry> entries = recorded.entriesOf(rows);
        var results = new HashMap<String, Result>();
        entries.forEach((name, entry) -> results.put(name, entry.result()));
        String section = String.join(
                "\n\n",
                START,
                machines(entries) + tally(rows, results),
                "![The ratio of each row, as in the table below](" + CHART + ")",
                ResultTable.of(rows, results).unpadded());
        Files.writeString(page, text.substring(0, start) + section + "\n" + text.substring(end));
        Files.writeString(page.resolveSibling(CHART), Chart.of(rows, results));
    }

    /** Names the machine of most rows, and then each other one with its rows. */
    private static String machines(Map<String, ResultFile.Entry> entries) {
        var namesByRun = new LinkedHashMap<String, List<String>>();
        entries.forEach((name, entry) -> namesByRun
                .computeIfAbsent(entry.date() + ": " + entry.machine(), _ -> new ArrayList<>())
                .add(name));
        var text = new StringBuilder();
        namesByRun.entrySet().stream()
                .sorted(Comparator.comparingInt(run -> -run.getValue().size()))
                .forEachOrdered(run -> {
                    String which = text.isEmpty() ? "Measured" : String.join(", ", run.getValue()) + ": measured";
                    text.append(which).append(" on ").append(run.getKey()).append("\n\n");
                });
        return text.toString();
    }

    private static String tally(List<? extends Row> rows, Map<String, Result> results) {
        var verdicts = new ArrayList<Verdict>();
        for (Row row : rows) {
            Result result = results.get(row.name());
            if (result != null) {
                verdicts.add(Verdict.of(result, row.goal()));
            }
        }
        List<P99Verdict> p99s = results.values().stream().map(P99Verdict::of).toList();
        return "Of %d rows: %s, %d not measured. The p99 is behind in %d, and perhaps in %d more."
                .formatted(
                        rows.size(),
                        Stream.of(Verdict.values())
                                .map(verdict -> Collections.frequency(verdicts, verdict) + " " + verdict.word)
                                .collect(Collectors.joining(", ")),
                        rows.size() - results.size(),
                        Collections.frequency(p99s, P99Verdict.BEHIND),
                        Collections.frequency(p99s, P99Verdict.UNCLEAR));
    }
}
