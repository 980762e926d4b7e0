package io.reactor.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the calling thread, which generates the load, on one core until closed, and names another for what serves it. */
public final class Cores implements AutoCloseable {
    private final String allowed;
    private final int serverCore;

    public Cores() throws IOException {
        allowed = Machine.procField("/proc/thread-self/status", "Cpus_allowed_list")
                .orElseThrow();
        int[] cores = parse(allowed);
        if (cores.length < 2) {
            throw new IOException("This row needs two cores, and only core " + allowed + " is allowed");
        }
        // The first and the last are the least likely to be hardware threads of one core.
        serverCore = cores[cores.length - 1];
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

    public int serverCore() {
        return serverCore;
    }

    /** Moves the calling thread to the {@link #serverCore}. */
    public void pinServingThread() throws IOException {
        pinCurrentThread(Integer.toString(serverCore));
    }

    @Override
    public void close() throws IOException {
        pinCurrentThread(allowed);
    }

    private static void pinCurrentThread(String cores) throws IOException {
        String thread = String.valueOf(
                Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName());
        Process taskset = new ProcessBuilder("taskset", "--cpu-list", "--pid", cores, thread)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (taskset.onExit().join().exitValue() != 0) {
            throw new IOException("taskset could not move a thread to cores " + cores);
        }
    }
}
