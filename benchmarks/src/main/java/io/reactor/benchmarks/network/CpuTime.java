package io.reactor.benchmarks.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The CPU time of a whole process: its loops, collector, compilers and io_uring workers.
 *
 * @param userSeconds in hundredths, and split from the total by the kernel's sampling
 */
record CpuTime(double userSeconds, double totalSeconds) {
    /** USER_HZ, which is 100 on x86-64 and aarch64 whatever the kernel's own tick. */
    private static final double TICKS_PER_SECOND = 100;

    // Fields of /proc/PID/stat, numbered as in proc_pid_stat(5).
    private static final int FIRST_AFTER_NAME = 3;
    private static final int UTIME = 14;
    private static final int STIME = 15;

    static CpuTime of(long pid) throws IOException {
        CpuTime coarse = parse(Files.readString(Path.of("/proc/" + pid + "/stat")));
        return new CpuTime(coarse.userSeconds, ProcessClock.seconds(pid));
    }

    /** Returns the ids of the JIT's threads. A JVM on one or two cores keeps the same two for life. */
    static List<String> compilerThreads(long pid) throws IOException {
        var ids = new ArrayList<String>();
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm")).contains(" CompilerThre")) {
                        ids.add(String.valueOf(thread.getFileName()));
                    }
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return ids;
    }

    static double ofCompilers(long pid) throws IOException {
        double seconds = 0;
        for (String thread : compilerThreads(pid)) {
            seconds += parse(Files.readString(Path.of("/proc/" + pid + "/task", thread, "stat"))).totalSeconds;
        }
        return seconds;
    }

    static CpuTime parse(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        long user = Long.parseLong(fields[UTIME - FIRST_AFTER_NAME]);
        long system = Long.parseLong(fields[STIME - FIRST_AFTER_NAME]);
        return new CpuTime(user / TICKS_PER_SECOND, (user + system) / TICKS_PER_SECOND);
    }

    CpuTime minus(CpuTime earlier) {
        return new CpuTime(userSeconds - earlier.userSeconds, totalSeconds - earlier.totalSeconds);
    }
}
