package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Table;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures JMH rows in alternating forks, and gathers the table. */
public final class MicroComparison {
    private static final Duration ITERATION = Duration.ofMillis(500);
    private static final TimeValue ITERATION_TIMEOUT = TimeValue.seconds(30);

    private final Settings settings;
    private final Table table;

    public MicroComparison(Settings settings) {
        this.settings = settings;
        table = new Table(
                "JMH: medians of %d iterations, ± half the range. The ratio is Netty's time over io.reactor's."
                        .formatted(settings.forks() * iterations(settings.measured())),
                "row",
                "work",
                "io.reactor, ns",
                "Netty, ns",
                "Netty's best",
                "ratio",
                "goal");
    }

    public void measure(MicroRow row) throws RunnerException {
        var ours = new Side(
                row, "Reactor", Table.NONE, settings.ourFlags(), Settings.classPathFlags(settings.transport()));
        ours.fork();
        if (!settings.includesNetty()) {
            for (int fork = 1; fork < settings.forks(); fork++) {
                ours.fork();
            }
            table.add(row.name(), row.work(), ours.nanos(), Table.NONE, Table.NONE, Table.NONE, row.goal());
            return;
        }
        Side netty = bestOfNetty(row);
        for (int fork = 1; fork < settings.forks(); fork++) {
            ours.fork();
            netty.fork();
        }
        String ratio = Table.ratio(netty.nanos().median() / ours.nanos().median());
        table.add(row.name(), row.work(), ours.nanos(), netty.nanos(), netty.variant, ratio, settings.goal(row.goal()));
    }

    public Table table() {
        return table;
    }

    private Side bestOfNetty(MicroRow row) throws RunnerException {
        var sides = new ArrayList<Side>();
        for (MicroRow.Variant variant : row.choice().variants(settings)) {
            var side = new Side(row, "Netty", variant.label(), settings.nettyFlags(), variant.flags());
            side.fork();
            sides.add(side);
        }
        return Collections.min(
                sides, Comparator.comparingDouble(side -> side.nanos().median()));
    }

    private static int iterations(Duration time) {
        return Math.toIntExact(time.dividedBy(ITERATION));
    }

    /** One benchmark method under one set of flags. */
    private final class Side {
        private final String rowName;
        private final String library;
        private final String variant;
        private final Options options;
        private final List<Double> scores = new ArrayList<>();

        Side(MicroRow row, String library, String variant, List<String> flags, List<String> moreFlags) {
            rowName = row.name();
            this.library = library;
            this.variant = variant;
            var iteration = TimeValue.milliseconds(ITERATION.toMillis());
            options = new OptionsBuilder()
                    .include(Pattern.quote(row.type().getName() + "." + row.method() + library) + "$")
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    .jvmArgs(Stream.concat(flags.stream(), moreFlags.stream()).toArray(String[]::new))
                    .warmupIterations(iterations(settings.warmup()))
                    .warmupTime(iteration)
                    .measurementIterations(iterations(settings.measured()))
                    .measurementTime(iteration)
                    .timeout(ITERATION_TIMEOUT)
                    .shouldFailOnError(true)
                    .build();
        }

        /** Runs one more JVM. JMH's own output is shown only if that fails. */
        void fork() throws RunnerException {
            var log = new ByteArrayOutputStream();
            var format = OutputFormatFactory.createFormatInstance(
                    new PrintStream(log, true, StandardCharsets.UTF_8), VerboseMode.NORMAL);
            try {
                BenchmarkResult result = new Runner(options, format).runSingle().getAggregatedResult();
                result.getIterationResults()
                        .forEach(iteration ->
                                scores.add(iteration.getPrimaryResult().getScore()));
            } catch (RunnerException e) {
                System.err.print(log.toString(StandardCharsets.UTF_8));
                throw e;
            }
            System.err.printf(
                    "%s: %s: %s ns%n",
                    rowName, variant.equals(Table.NONE) ? library : library + " " + variant, nanos());
        }

        Samples nanos() {
            return Samples.of(scores, Double::doubleValue);
        }
    }
}
