package io.reactor.base.internal;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A thread whose {@link FastThreadLocal} values are one array lookup away. */
public final class ExecutorThread extends Thread {
    private static final AtomicInteger GROUPS = new AtomicInteger();

    final ThreadSlots slots = new ThreadSlots();

    // The same array as in slots, one load nearer.
    @Nullable
    Object[] values = slots.values;

    private ExecutorThread(Runnable body, String name) {
        super(null, body, name, 0, false);
        setDaemon(false);
    }

    @Override
    public void run() {
        try {
            super.run();
        } finally {
            slots.clear();
        }
    }

    /** Names its threads {@code name-N}. */
    public static ThreadFactory factory(String name) {
        Objects.requireNonNull(name, "name");
        var count = new AtomicInteger();
        return body -> new ExecutorThread(body, numbered(name, count));
    }

    /** Names its threads {@code prefix-G-N}, where G differs for each factory. */
    public static ThreadFactory numberedFactory(String prefix) {
        return factory(numbered(prefix, GROUPS));
    }

    /** Not with +, whose first use takes the JVM milliseconds to link. */
    private static String numbered(String name, AtomicInteger count) {
        return String.join("-", name, Integer.toString(count.incrementAndGet()));
    }
}
