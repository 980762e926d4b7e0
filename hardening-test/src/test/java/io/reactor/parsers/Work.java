package io.reactor.parsers;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** What code that a {@link CountingLoader} has loaded has done so far. It is counted on one thread. */
public record Work(long branches, long copiedBytes, long allocatedBytes) {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static long allBranches;
    private static long allCopiedBytes;
    private static long allNativeBytes;

    public static void branch() {
        allBranches++;
    }

    public static void copy(int bytes) {
        allCopiedBytes += bytes;
    }

    public static void copy(long bytes) {
        allCopiedBytes += bytes;
    }

    public static void allocate(long bytes) {
        allNativeBytes += bytes;
    }

    static Work soFar() {
        return new Work(allBranches, allCopiedBytes, allNativeBytes + THREADS.getCurrentThreadAllocatedBytes());
    }

    Work since(Work earlier) {
        return new Work(
                branches - earlier.branches,
                copiedBytes - earlier.copiedBytes,
                allocatedBytes - earlier.allocatedBytes);
    }
}
