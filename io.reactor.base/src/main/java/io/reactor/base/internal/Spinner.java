package io.reactor.base.internal;

/**
 * Watches an inbox for a moment before its consumer sleeps. A thread that has just sent a task often sends another, and
 * sleeping and waking cost both sides more than the wait. Each miss doubles the chances that are let pass.
 */
final class Spinner {
    private static final boolean HAS_OTHER_PROCESSORS = Runtime.getRuntime().availableProcessors() > 1;
    private static final long SPIN_NANOS = 10_000;
    // Two threads that answer each other both keep sleeping, unless one outwaits the other's waking now and then.
    private static final long RETRY_SPIN_NANOS = 50_000;
    private static final long PAUSE_NANOS_PER_TASK = 200;
    private static final long MAX_PAUSE_NANOS = 3_000;
    private static final int LOOKS_PER_CLOCK_READ = 16;
    private static final int MAX_CHANCES_SKIPPED = 256;

    private int chancesToSkip;
    private int penalty;
    private boolean retrying;

    /** Returns whether a task arrived. After a batch of several, the next is left to build up: each look slows its producer. */
    boolean awaitTask(Inbox inbox, int lastBatchSize) {
        if (!HAS_OTHER_PROCESSORS) {
            return false;
        }
        if (chancesToSkip > 0) {
            chancesToSkip--;
            return false;
        }
        if (lastBatchSize > 1) {
            pause(Math.min(lastBatchSize * PAUSE_NANOS_PER_TASK, MAX_PAUSE_NANOS));
        }
        long endNanos = 0;
        for (int looks = 1; !inbox.hasTasks(); looks++) {
            Thread.onSpinWait();
            if (looks == LOOKS_PER_CLOCK_READ) {
                endNanos = Nanos.now() + (retrying ? RETRY_SPIN_NANOS : SPIN_NANOS);
            } else if (looks % LOOKS_PER_CLOCK_READ == 0 && Nanos.now() >= endNanos) {
                penalty = Math.min(2 * penalty + 1, MAX_CHANCES_SKIPPED);
                chancesToSkip = penalty;
                retrying = true;
                return false;
            }
        }
        penalty = retrying ? penalty : penalty / 2;
        retrying = false;
        return true;
    }

    private static void pause(long nanos) {
        for (long endNanos = Nanos.now() + nanos; Nanos.now() < endNanos; ) {
            Thread.onSpinWait();
        }
    }
}
