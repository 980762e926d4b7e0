package io.reactor.base.internal;

/** Runs listeners that complete further futures without letting a long chain overflow the stack. */
final class Trampoline {
    private static final int MAX_DEPTH = 16;
    private static final FastThreadLocal<Trampoline> CURRENT = new FastThreadLocal<>(Trampoline::new);

    private final JobList postponed = new JobList();
    private int depth;

    private Trampoline() {}

    static void run(Job job) {
        CURRENT.get().runOrPostpone(job);
    }

    private void runOrPostpone(Job job) {
        if (depth == MAX_DEPTH) {
            postponed.add(job);
            return;
        }
        depth++;
        try {
            for (Job next = job; next != null; next = depth == 1 ? postponed.poll() : null) {
                next.run();
            }
        } finally {
            depth--;
        }
    }
}
