package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.harness.Machine;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
    private static final Duration EXCHANGE_TIMEOUT = Duration.ofSeconds(60);
    // What the compilers take and keep would drown the connections' native memory.
    private static final String INTERPRET_AND_QUICK_COMPILE = "-XX:TieredStopAtLevel=1";

    private final Settings settings;
    private final Table table = new Table(
            "Memory: bytes for each connection, as live heap + native. Less is better; the kernel's share is left out.",
            "row",
            "work",
            "io.reactor",
            "Netty",
            "Netty's best",
            "ratio",
            "goal");

    public MemoryComparison(Settings settings) {
        this.settings = settings;
    }

    public Table table() {
        return table;
    }

    public void measure(MemoryRow memoryRow) throws IOException {
        NetworkRow row = memoryRow.servers();
        try (var cores = new Cores()) {
            Use ours = measure(
                    ServerProcess.ours(row, settings.transport(), lean(settings.ourFlags()), cores.serverCore()),
                    row.load());
            Use best = null;
            String bestName = Table.NONE;
            for (NettyTransport transport :
                    settings.includesNetty() ? settings.nettyTransports() : List.<NettyTransport>of()) {
                var variant = new NettyVariant(
                        transport,
                        settings.nettyAllocators().getFirst(),
                        row.pipelines().getFirst());
                Use use = transport.isAvailable()
                        ? measure(
                                ServerProcess.netty(
                                        variant, row.load(), lean(settings.nettyFlags()), cores.serverCore()),
                                row.load())
                        : null;
                if (use != null && (best == null || use.total() < best.total())) {
                    best = use;
                    bestName = transport.toString();
                }
            }
            table.add(
                    row.name(),
                    row.work(),
                    ours,
                    best == null ? Table.NONE : best,
                    bestName,
                    best == null ? Table.NONE : Table.ratio(ours.total() / best.total()),
                    row.goal());
        }
    }

    private static List<String> lean(List<String> flags) {
        return Stream.concat(flags.stream(), Stream.of(INTERPRET_AND_QUICK_COMPILE))
                .toList();
    }

    /** The first tenth of the connections bears what is spent only once, and is not counted. */
    private static Use measure(ServerProcess server, Load load) throws IOException {
        int first = load.clients() / 10;
        try (server;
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
        generator.connect(server.port(), clients);
        generator.run(Duration.ZERO);
        generator.drain(EXCHANGE_TIMEOUT);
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

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f + %,.0f", heapBytes, nativeBytes);
        }
    }
}
