package io.reactor.benchmarks;

import io.reactor.benchmarks.harness.Machine;
import io.reactor.benchmarks.harness.Row;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.micro.MicroComparison;
import io.reactor.benchmarks.micro.MicroRow;
import io.reactor.benchmarks.network.MemoryComparison;
import io.reactor.benchmarks.network.MemoryRow;
import io.reactor.benchmarks.network.NetworkComparison;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen rows. Tables go to standard output, progress to standard error. */
@Command(
        name = "./bench",
        sortOptions = false,
        description = "Measures io.reactor against Netty, and prints Markdown tables. Needs Linux and two idle cores.")
final class Main implements Callable<Integer> {
    private static final List<Row> ROWS = Stream.of(NetworkRow.ALL, MemoryRow.ALL, MicroRow.ALL)
            .<Row>flatMap(List::stream)
            .toList();

    @Parameters(paramLabel = "NAME", description = "Runs only the rows whose name contains one of these.")
    List<String> names = new ArrayList<>();

    @Mixin
    Settings settings = new Settings();

    @Option(names = "--list", description = "Lists the rows.")
    boolean list;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private boolean anyFailed;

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
        List<Row> rows = chosenRows();
        if (list) {
            rows.forEach(row -> System.out.printf("%-22s %s%n", row.name(), row.work()));
            return 0;
        }
        System.out.println(Machine.describe(settings));
        var network = new NetworkComparison(settings);
        var memory = new MemoryComparison(settings);
        var micro = new MicroComparison(settings);
        for (Row row : rows) {
            try {
                switch (row) {
                    case NetworkRow networkRow -> network.measure(networkRow);
                    case MemoryRow memoryRow -> memory.measure(memoryRow);
                    case MicroRow microRow -> micro.measure(microRow);
                    default -> throw new IllegalStateException("Nothing measures " + row);
                }
            } catch (IOException | RunnerException e) {
                anyFailed = true;
                System.out.printf("%n**%s failed:** %s%n", row.name(), e.getMessage());
                e.printStackTrace();
            }
        }
        Stream.concat(network.tables().stream(), Stream.of(memory.table(), micro.table()))
                .filter(Table::hasRows)
                .forEach(table -> System.out.print("\n" + table));
        for (var row : io.reactor.benchmarks.rows.SampledRows.all()) {
            if (names.isEmpty() || names.stream().anyMatch(row.name()::contains)) {
                System.out.print(io.reactor.benchmarks.report.ResultTable.of(
                        List.of(row), java.util.Map.of(row.name(), row.measure(settings))));
            }
        }
        return anyFailed ? 1 : 0;
    }

    private List<Row> chosenRows() {
        for (String name : names) {
            if (ROWS.stream().noneMatch(row -> row.name().contains(name))
                    && io.reactor.benchmarks.rows.SampledRows.all().stream()
                            .noneMatch(row -> row.name().contains(name))) {
                throw new IllegalArgumentException("No row has '" + name + "' in its name. See ./bench --list.");
            }
        }
        return ROWS.stream()
                .filter(row -> names.isEmpty() || names.stream().anyMatch(row.name()::contains))
                .toList();
    }
}
