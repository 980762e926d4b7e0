package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.harness.Machine;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.load.LoadGenerator;
import io.reactor.benchmarks.report.Result;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Side;
import io.reactor.benchmarks.report.Unit;
import io.reactor.benchmarks.trial.NettyVariant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Measures memory rows, each side in a fresh process. The heap is what is live after a full collection. Native memory is
 * the growth of the resident set, in which the heap, being touched at the start, has no part.
 */
public final class MemoryComparison {
    private static final Pattern HEAP_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");
    // What the compilers take and keep would drown the connections' native memory.
    private static final String INTERPRET_AND_QUICK_COMPILE = "-XX:TieredStopAtLevel=1";

    private final Settings settings;

    public MemoryComparison(Settings settings) {
        this.settings = settings;
    }

    public Result measure(MemoryRow row, NettyVariant netty) throws IOException {
        Use ours = measure(Launch.ours(row.servers(), settings.transport(), lean(settings.ourFlags())), row);
        Side rival = settings.includesNetty() ? measureNetty(row, netty).side(netty.toString()) : null;
        return new Result(Unit.cost("bytes each"), ours.side("io.reactor"), rival, "");
    }

    /** Returns how many connections Netty holds in a gibibyte. */
    public double score(MemoryRow row, NettyVariant netty) throws IOException {
        return (1 << 30) / measureNetty(row, netty).total();
    }

    private Use measureNetty(MemoryRow row, NettyVariant netty) throws IOException {
        return measure(Launch.netty(row.servers(), netty, lean(settings.nettyFlags())), row);
    }

    private static List<String> lean(List<String> flags) {
        return Stream.concat(flags.stream(), Stream.of(INTERPRET_AND_QUICK_COMPILE))
                .toList();
    }

    /** The first tenth of the connections bears what is spent only once, and is not counted. */
    private static Use measure(Launch launch, MemoryRow row) throws IOException {
        Load load = row.servers().load();
        int first = load.clients() / 10;
        try (var cores = new Cores();
                var server = new ServerProcess(launch, cores);
                var early = new LoadGenerator(load);
                var counted = new LoadGenerator(load)) {
            exchangeOnce(early, server, first);
            useOf(server);
            Use before = useOf(server);
            exchangeOnce(counted, server, load.clients() - first);
            Use after = useOf(server);
            return new Use(
                    (after.heapBytes - before.heapBytes) / (load.clients() - first),
                    Math.max(after.nativeBytes - before.nativeBytes, 0) / (load.clients() - first));
        }
    }

    private static void exchangeOnce(LoadGenerator generator, ServerProcess server, int clients) throws IOException {
        generator.connect(server.address(), clients);
        generator.exchangeOnce();
    }

    private static Use useOf(ServerProcess server) throws IOException {
        String pid = Long.toString(server.pid());
        Matcher total = HEAP_TOTAL.matcher(jcmd(pid, "GC.class_histogram"));
        if (!total.find()) {
            throw new IOException("jcmd gave no class histogram");
        }
        jcmd(pid, "System.trim_native_heap");
        String resident =
                Machine.procField("/proc/" + pid + "/status", "RssAnon").orElseThrow();
        return new Use(Double.parseDouble(total.group(1)), 1024 * Double.parseDouble(resident.replace("kB", "")));
    }

    private static String jcmd(String pid, String command) throws IOException {
        String tool = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (var output = new ProcessBuilder(tool, pid, command).start().inputReader()) {
            return output.readAllAsString();
        }
    }

    private record Use(double heapBytes, double nativeBytes) {
        double total() {
            return heapBytes + nativeBytes;
        }

        Side side(String setup) {
            String label = String.format(Locale.ROOT, "%s: %,.0f heap + %,.0f native", setup, heapBytes, nativeBytes);
            return new Side(label, Samples.of(total()));
        }
    }
}
