package io.reactor.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the calling thread, which generates the load, on one core until closed, and names another for what serves it. */
public final class Cores implements AutoCloseable {
    private final String allowed;
    private final int[] cores;

    public Cores() throws IOException {
        allowed = Machine.procField("/proc/thread-self/status", "Cpus_allowed_list")
                .orElseThrow();
        cores = parse(allowed);
        if (cores.length < 2) {
            throw new IOException("This row needs two cores, and only core " + allowed + " is allowed");
        }
        // The first and the last are the least likely to be hardware threads of one core.
        pinCurrentThread(Integer.toString(cores[0]));
    }

    /** Expands a list such as {@code 0-2,5}. */
    static int[] parse(String list) {
        return Stream.of(list.split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .toArray();
    }

    /** Returns the last few cores, as a list for taskset. On a small machine they include the load generator's. */
    public String serverCores(int count) {
        return Arrays.stream(cores, cores.length - count, cores.length)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
    }

    /** Moves the calling thread to the servers' core. */
    public void pinServingThread() throws IOException {
        pinCurrentThread(serverCores(1));
    }

    /** Lets the thread with this id, in a process that we started, run on any core. */
    public void free(String thread) throws IOException {
        pin(thread, allowed);
    }

    /** Has such a thread give way to any other that wants its core. Only root could undo that. */
    public static void demote(String thread) throws IOException {
        run("chrt", "--idle", "--pid", "0", thread);
    }

    @Override
    public void close() throws IOException {
        pinCurrentThread(allowed);
    }

    private static void pinCurrentThread(String cores) throws IOException {
        pin(String.valueOf(Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName()), cores);
    }

    private static void pin(String thread, String cores) throws IOException {
        run("taskset", "--cpu-list", "--pid", cores, thread);
    }

    private static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("This failed: " + String.join(" ", command));
        }
    }
}
