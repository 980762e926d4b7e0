package io.reactor.buffer.internal;

import java.lang.foreign.Arena;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The thread that hands pool memory back. It exists only while it has something to do. */
final class Trimmer {
    private static final long INTERVAL_MILLIS = 1000;
    private static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform()
                    .name("reactor-pool-trimmer")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .factory());

    static {
        THREAD.setKeepAliveTime(2 * INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
        THREAD.allowCoreThreadTimeOut(true);
    }

    private Trimmer() {}

    static void afterInterval(Runnable task) {
        THREAD.schedule(task, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    static void close(Arena arena) {
        THREAD.execute(() -> {
            try {
                arena.close();
            } catch (IllegalStateException stillInASystemCall) {
                afterInterval(() -> close(arena));
            }
        });
    }
}
