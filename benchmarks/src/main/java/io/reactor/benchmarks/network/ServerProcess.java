package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Cores;
import io.reactor.benchmarks.shared.Announcement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One side of a row, in a process that is pinned to a core for each loop. taskset execs, so it is the JVM itself. */
final class ServerProcess implements AutoCloseable {
    private static final int START_SECONDS = 60;
    private static final int STOP_SECONDS = 15;
    private static final Duration IDLE_GLANCE = Duration.ofMillis(10);
    private static final int IDLE_GLANCES = 50;
    private static final double IDLE_SECONDS = 0.001;

    private final Process process;
    private final Announcement announcement;

    ServerProcess(Launch launch, Cores cores) throws IOException {
        List<String> command = Launch.join(
                List.of(
                        "taskset",
                        "--cpu-list",
                        cores.serverCores(launch.setup().loops())),
                launch.command(),
                launch.setup().unixSocket() ? List.of("--unix", freshPath().toString()) : List.of());
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(launch.environment());
        process = builder.start();
        var announced = new CompletableFuture<Announcement>();
        Thread.ofPlatform().daemon().start(() -> relayOutput(announced));
        try {
            announcement = announced.orTimeout(START_SECONDS, TimeUnit.SECONDS).join();
            // On its loop's core the JIT would get half the time, and take twice as long. Its CPU counts anywhere.
            for (String compiler : CpuTime.compilerThreads(pid())) {
                cores.free(compiler);
            }
        } catch (CompletionException | IOException e) {
            close();
            throw new IOException("The server did not start: " + String.join(" ", command), e);
        }
    }

    long pid() {
        return process.pid();
    }

    SocketAddress address() {
        return announcement.address();
    }

    String transport() {
        return announcement.transport();
    }

    CpuTime cpuTime() throws IOException {
        return CpuTime.of(pid());
    }

    double compilerSeconds() throws IOException {
        return CpuTime.ofCompilers(pid());
    }

    /** Leaves the JIT only idle time from now on, as if it had a core of its own. */
    void demoteCompilers() throws IOException {
        for (String compiler : CpuTime.compilerThreads(pid())) {
            Cores.demote(compiler);
        }
    }

    /** Waits a little for it to finish closing connections, since the other side is about to need its core. */
    void awaitIdle() throws IOException {
        for (int glance = 0; glance < IDLE_GLANCES; glance++) {
            CpuTime before = cpuTime();
            LockSupport.parkNanos(IDLE_GLANCE.toNanos());
            if (cpuTime().minus(before).totalSeconds() < IDLE_SECONDS) {
                return;
            }
        }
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

    private static Path freshPath() throws IOException {
        Path folder = Files.createTempDirectory("bench");
        Path socket = folder.resolve("socket");
        Stream.of(folder, socket).forEach(path -> path.toFile().deleteOnExit());
        return socket;
    }

    private void relayOutput(CompletableFuture<Announcement> announced) {
        try (var output = process.inputReader()) {
            output.lines().forEach(line -> {
                if (!Announcement.parse(line).map(announced::complete).orElse(false)) {
                    System.err.println(line);
                }
            });
            announced.completeExceptionally(new IOException("It ended without naming its address"));
        } catch (IOException | UncheckedIOException e) {
            announced.completeExceptionally(e);
        }
    }
}
