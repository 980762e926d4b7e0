package io.reactor.benchmarks;

import io.reactor.benchmarks.harness.Machine;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.report.Page;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.ResultFile;
import io.reactor.benchmarks.report.ResultTable;
import io.reactor.benchmarks.report.Row;
import io.reactor.benchmarks.rows.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen rows. The table goes to standard output, progress to standard error. */
@Command(
        name = "./bench",
        sortOptions = false,
        description = {
            "Measures io.reactor against Netty, and prints a Markdown table. Needs Linux and two idle cores.",
            "With no arguments it runs every row, and records them in docs/performance.md."
        })
final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "Runs the row of this name, or else those whose names contain it.")
    List<String> names = new ArrayList<>();

    @Option(names = "--record", description = "Puts the chosen rows' results on the page, and leaves the others.")
    boolean record;

    @Option(names = "--trial", description = "Only finds Netty's best set-up for the chosen rows, and saves it.")
    boolean trial;

    @Option(names = "--page", description = "Only writes the page and its chart again, from what is recorded.")
    boolean page;

    @Option(names = "--list", description = "Only lists the rows.")
    boolean list;

    @Mixin
    Settings settings = new Settings();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private final List<String> failures = new ArrayList<>();

    private Main() {}

    static void main(String[] arguments) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr()
                            .println(failure instanceof IllegalArgumentException ? failure.getMessage() : failure);
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        settings.check();
        if (record && (trial || !settings.isFitToRecord())) {
            throw new IllegalArgumentException("--record goes with no other option but more --rounds or --forks");
        }
        List<Row> rows = Rows.named(names);
        var recorded = new ResultFile(Settings.root().resolve("benchmarks/results.tsv"));
        if (list) {
            rows.forEach(row -> System.out.printf("%-26s %s%n", row.name(), row.work()));
        } else if (page) {
            writePage(recorded);
        } else {
            try (var comparisons = new Comparisons(settings)) {
                if (trial) {
                    for (Row row : rows) {
                        attempt(row, () -> comparisons.findNettysBest(row));
                    }
                } else {
                    boolean records = record || (names.isEmpty() && settings.isFitToRecord());
                    measure(rows, comparisons, records ? recorded : null);
                }
            }
        }
        failures.forEach(failure -> System.out.printf("%n%s%n", failure));
        return failures.isEmpty() ? 0 : 1;
    }

    /** Records after each row, so that a run that is cut short keeps what it has. */
    private void measure(List<Row> rows, Comparisons comparisons, @Nullable ResultFile recorded)
            throws IOException, InterruptedException {
        String machine = Machine.describe(settings);
        System.out.println(machine);
        var results = new HashMap<String, Result>();
        for (Row row : rows) {
            attempt(row, () -> comparisons.measure(row).ifPresent(result -> results.put(row.name(), result)));
            if (recorded != null) {
                Result result = results.get(row.name());
                if (result == null) {
                    recorded.remove(row);
                } else {
                    recorded.put(row, result, machine);
                }
                writePage(recorded);
            }
        }
        System.out.print("\n" + ResultTable.of(rows, results));
    }

    private void attempt(Row row, Step step) throws InterruptedException {
        long start = System.nanoTime();
        try {
            step.run();
        } catch (IOException | RunnerException | RuntimeException e) {
            failures.add("**%s failed:** %s".formatted(row.name(), e));
            e.printStackTrace();
        }
        System.err.printf("%s: took %.1f s%n", row.name(), (System.nanoTime() - start) / 1e9);
    }

    private static void writePage(ResultFile recorded) throws IOException {
        Page.write(Settings.root().resolve("docs/performance.md"), Rows.all(), recorded);
    }

    private interface Step {
        void run() throws IOException, InterruptedException, RunnerException;
    }
}
