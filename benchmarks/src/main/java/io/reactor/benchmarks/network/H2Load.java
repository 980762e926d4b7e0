package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Client;
import io.reactor.benchmarks.load.Latencies;
import io.reactor.benchmarks.load.Load;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;

/** A load that the {@code h2load} program makes, in place of the load generator. */
public record H2Load(int clients, int streams, int bodyBytes, boolean tls) implements Load {
    private static final Duration LATENCY_SAMPLE = Duration.ofMillis(100);
    private static final int SPARE_SECONDS = 15;
    private static final Pattern REPORT = Pattern.compile(
            "(\\d+) succeeded, 0 failed, 0 errored, 0 timeout\nstatus codes: \\d+ 2xx, 0 3xx, 0 4xx, 0 5xx\n.*\\((\\d+)\\) data");

    @Override
    public int readBytes() {
        return bodyBytes;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) {
        throw new UnsupportedOperationException("h2load makes its own connections");
    }

    /** Logging each request slows h2load down, so latency comes from a short run of its own. */
    Round measure(ServerProcess server, Duration time) throws IOException {
        exchangeOnce(server);
        Process process = start(server, time, timed(time));
        try (var output = process.inputReader()) {
            skipTo(output, "Main benchmark duration is started");
            var meter = new Round.Meter(server);
            skipTo(output, "Main benchmark duration is over");
            meter.stop();
            long responses = countResponses(output.readAllAsString() + "Exit status "
                    + process.onExit().join().exitValue());
            return meter.round(responses, new Latencies(sampleLatency(server)));
        } finally {
            process.destroyForcibly();
        }
    }

    /** A timed h2load never ends if a handshake outlasts it, as those of a cold server can. */
    private void exchangeOnce(ServerProcess server) throws IOException {
        try (var output =
                start(server, Duration.ZERO, List.of("-n" + clients * streams)).inputReader()) {
            countResponses(output.readAllAsString());
        }
    }

    private static List<String> timed(Duration time) {
        return List.of("--warm-up-time=" + Round.LEAD_IN.toMillis() + "ms", "-D" + time.toMillis() + "ms");
    }

    private long countResponses(String report) throws IOException {
        Matcher figures = REPORT.matcher(report);
        // A response that had begun during the lead-in counts without its first bytes.
        if (!figures.find()
                || Long.parseLong(figures.group(2))
                        < (Long.parseLong(figures.group(1)) - (long) clients * streams) * bodyBytes) {
            throw new IOException("h2load saw errors or short bodies: " + report);
        }
        return Long.parseLong(figures.group(1));
    }

    private Histogram sampleLatency(ServerProcess server) throws IOException {
        Path log = Files.createTempFile("h2load", ".tsv");
        Process process =
                start(server, LATENCY_SAMPLE, Launch.join(timed(LATENCY_SAMPLE), List.of("--log-file=" + log)));
        try {
            process.getInputStream().transferTo(OutputStream.nullOutputStream());
            var nanos = new Histogram(3);
            Files.readAllLines(log).forEach(line -> nanos.recordValue(1000 * Long.parseLong(line.split("\t", -1)[2])));
            return nanos;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    private Process start(ServerProcess server, Duration time, List<String> options) throws IOException {
        var command = new ArrayList<>(List.of("h2load", "-c" + clients, "-m" + streams));
        command.addAll(options);
        command.add((tls ? "https" : "http") + "://127.0.0.1:" + ((InetSocketAddress) server.address()).getPort()
                + "/plaintext");
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        CompletableFuture.delayedExecutor(time.toSeconds() + SPARE_SECONDS, TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        return process;
    }

    private static void skipTo(BufferedReader output, String words) throws IOException {
        for (String line; (line = output.readLine()) != null; ) {
            if (line.contains(words)) {
                return;
            }
        }
        throw new IOException("h2load ended before it said: " + words);
    }
}
