package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Side;
import io.reactor.benchmarks.report.Unit;
import io.reactor.benchmarks.trial.NettyVariant;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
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

/** Measures JMH rows in alternating forks. */
public final class MicroComparison {
    private static final Duration ITERATION = Duration.ofMillis(200);
    private static final TimeValue ITERATION_TIMEOUT = TimeValue.seconds(30);

    private final Settings settings;

    public MicroComparison(Settings settings) {
        this.settings = settings;
    }

    public Result measure(MicroRow row, NettyVariant variant) throws RunnerException {
        var ours = new Contender(
                row, "Reactor", "io.reactor", settings.ourFlags(), Settings.classPathFlags(settings.transport()));
        Contender netty = settings.includesNetty() ? netty(row, variant) : null;
        for (int fork = 0; fork < settings.forks(); fork++) {
            ours.fork();
            if (netty != null) {
                netty.fork();
            }
        }
        return new Result(Unit.cost("ns"), ours.side(), netty == null ? null : netty.side(), "");
    }

    /** Returns how many operations Netty does in a second. */
    public double score(MicroRow row, NettyVariant variant) throws RunnerException {
        Contender netty = netty(row, variant);
        netty.fork();
        return 1e9 / netty.side().samples().median();
    }

    private Contender netty(MicroRow row, NettyVariant variant) {
        return new Contender(row, "Netty", variant.toString(), settings.nettyFlags(), variant.flags());
    }

    private static int iterations(Duration time) {
        return Math.max(1, Math.toIntExact(time.dividedBy(ITERATION)));
    }

    /** One benchmark method under one set of flags. */
    private final class Contender {
        private final String rowName;
        private final String label;
        private final Options options;
        private final List<Double> scores = new ArrayList<>();

        Contender(MicroRow row, String library, String label, List<String> flags, List<String> moreFlags) {
            rowName = row.name();
            this.label = label;
            // A codec's whole pipeline is much more to compile than the other rows' few methods.
            Duration warmup = settings.warmup().multipliedBy(row.type() == Codecs.class ? 2 : 1);
            var iteration = TimeValue.milliseconds(ITERATION.toMillis());
            options = new OptionsBuilder()
                    .include(Pattern.quote(row.type().getName() + "." + row.method() + library) + "$")
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    .jvmArgs(Stream.concat(flags.stream(), moreFlags.stream()).toArray(String[]::new))
                    .warmupIterations(iterations(warmup))
                    .warmupTime(iteration)
                    .measurementIterations(iterations(settings.round()))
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
                var iterations = Samples.of(
                        result.getIterationResults(),
                        each -> each.getPrimaryResult().getScore());
                // They share one JVM's compiled code, so together they are one sample.
                scores.add(iterations.median());
                System.err.printf("%s: %s: %s ns%n", rowName, label, iterations);
            } catch (RunnerException e) {
                System.err.print(log.toString(StandardCharsets.UTF_8));
                throw e;
            }
        }

        Side side() {
            return new Side(label, new Samples(scores));
        }
    }
}
