package io.reactor.benchmarks.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The CPU time of a whole process: its loops, collector, compilers and io_uring workers. */
record CpuTime(double userSeconds, double systemSeconds) {
    /** USER_HZ, which is 100 on x86-64 and aarch64 whatever the kernel's own tick. */
    private static final double TICKS_PER_SECOND = 100;

    // Fields of /proc/PID/stat, numbered as in proc_pid_stat(5).
    private static final int FIRST_AFTER_NAME = 3;
    private static final int UTIME = 14;
    private static final int STIME = 15;

    static CpuTime of(long pid) throws IOException {
        return parse(Files.readString(Path.of("/proc/" + pid + "/stat")));
    }

    /** Returns the seconds used by the JIT's threads. A JVM on one core keeps the same two for life. */
    static double ofCompilers(long pid) throws IOException {
        double seconds = 0;
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                try {
                    String stat = Files.readString(thread.resolve("stat"));
                    seconds += stat.contains(" CompilerThre") ? parse(stat).totalSeconds() : 0;
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return seconds;
    }

    static CpuTime parse(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return new CpuTime(
                Long.parseLong(fields[UTIME - FIRST_AFTER_NAME]) / TICKS_PER_SECOND,
                Long.parseLong(fields[STIME - FIRST_AFTER_NAME]) / TICKS_PER_SECOND);
    }

    CpuTime minus(CpuTime earlier) {
        return new CpuTime(userSeconds - earlier.userSeconds, systemSeconds - earlier.systemSeconds);
    }

    double totalSeconds() {
        return userSeconds + systemSeconds;
    }
}
