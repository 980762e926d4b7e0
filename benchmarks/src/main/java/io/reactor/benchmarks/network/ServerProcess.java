package io.reactor.benchmarks.network;

import io.reactor.benchmarks.netty.NettyServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server in a process of its own, pinned to one core. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on \\S+:(\\d+) using (.+)");
    private static final int START_SECONDS = 60;
    private static final int STOP_SECONDS = 15;

    private final Process process;
    private final MatchResult listening;

    private ServerProcess(ProcessBuilder builder, int core) throws IOException {
        builder.command().addAll(0, List.of("taskset", "--cpu-list", Integer.toString(core)));
        process = builder.redirectErrorStream(true).start();
        var announced = new CompletableFuture<MatchResult>();
        Thread.ofPlatform().daemon().start(() -> relayOutput(announced));
        try {
            listening = announced.orTimeout(START_SECONDS, TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            close();
            throw new IOException("The server did not start: " + String.join(" ", builder.command()), e);
        }
    }

    /** Starts an example as shipped. Both taskset and ./run exec, so the process is the JVM itself. */
    static ServerProcess ours(String example, List<String> jvmFlags, int core) throws IOException {
        String run = Path.of(System.getProperty("bench.root", "."), "run").toString();
        var builder = new ProcessBuilder(run, example, "--port", "0", "--threads", "1");
        builder.environment().put("JAVA_OPTS", String.join(" ", jvmFlags));
        return new ServerProcess(builder, core);
    }

    static ServerProcess netty(NettyVariant variant, List<String> jvmFlags, int core) throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmFlags);
        command.addAll(List.of(variant.transport().flag(), variant.allocator().flag()));
        command.addAll(List.of("--class-path", System.getProperty("java.class.path")));
        command.addAll(List.of(NettyServer.class.getName(), variant.pipeline().name()));
        return new ServerProcess(new ProcessBuilder(command), core);
    }

    int port() {
        return Integer.parseInt(listening.group(1));
    }

    String transport() {
        return listening.group(2);
    }

    CpuTime cpuTime() throws IOException {
        return CpuTime.of(process.pid());
    }

    /** Sends SIGTERM first, so that a profiler can write its file. */
    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
    }

    private void relayOutput(CompletableFuture<MatchResult> announced) {
        try (var output = process.inputReader()) {
            output.lines().forEach(line -> {
                Matcher matcher = LISTENING.matcher(line);
                if (!matcher.find() || !announced.complete(matcher.toMatchResult())) {
                    System.err.println(line);
                }
            });
            announced.completeExceptionally(new IOException("It ended without naming a port"));
        } catch (IOException | UncheckedIOException e) {
            announced.completeExceptionally(e);
        }
    }
}
