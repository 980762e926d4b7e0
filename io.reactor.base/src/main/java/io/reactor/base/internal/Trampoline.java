package io.reactor.base.internal;

import java.util.ArrayDeque;

/** Runs listeners that complete further futures without letting a long chain overflow the stack. */
final class Trampoline {
    private static final int MAX_DEPTH = 16;
    private static final FastThreadLocal<Trampoline> CURRENT = new FastThreadLocal<>(Trampoline::new);

    private final ArrayDeque<Runnable> postponed = new ArrayDeque<>();
    private int depth;

    private Trampoline() {}

    static void run(Runnable task) {
        CURRENT.get().runOrPostpone(task);
    }

    private void runOrPostpone(Runnable task) {
        if (depth == MAX_DEPTH) {
            // An executor must get on with other work, as the chain may have no end.
            SerialExecutor executor = SerialExecutor.current();
            if (executor == null || !executor.offer(task)) {
                postponed.add(task);
            }
            return;
        }
        depth++;
        try {
            for (Runnable next = task; next != null; next = depth == 1 ? postponed.poll() : null) {
                next.run();
            }
        } finally {
            depth--;
        }
    }
}
