package io.reactor.benchmarks.report;

/**
 * What a row should reach.
 *
 * @param ratio how many times better than the rival, whichever way the row's unit points
 * @param onAThirdOfUserCpu whether we must also spend at most a third of the rival's user CPU on a message
 */
public record Goal(double ratio, boolean onAThirdOfUserCpu) {
    public static final Goal LEVEL = times(1);

    /** For work that is mostly in user space. */
    public static final Goal TWICE = times(2);

    /** For work that is mostly in the kernel. */
    public static final Goal LEAN = LEVEL.lean();

    public static Goal times(double ratio) {
        return new Goal(ratio, false);
    }

    public Goal lean() {
        return new Goal(ratio, true);
    }

    @Override
    public String toString() {
        return Double.toString(ratio).replaceFirst("\\.0$", "") + (onAThirdOfUserCpu ? "×, ⅓ user CPU" : "×");
    }
}
