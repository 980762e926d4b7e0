package io.reactor.base.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Time as nanoseconds since an origin, so that deadlines are never negative and compare directly. */
public final class Nanos {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long ORIGIN = System.nanoTime();

    private Nanos() {}

    public static long now() {
        return System.nanoTime() - ORIGIN;
    }

    /** Saturates instead of overflowing. */
    public static long of(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    /** A negative delay counts as none; a sum that overflows is {@link #FOREVER}. */
    public static long after(long startNanos, long delayNanos) {
        long sum = startNanos + Math.max(delayNanos, 0);
        return sum < 0 ? FOREVER : sum;
    }
}
