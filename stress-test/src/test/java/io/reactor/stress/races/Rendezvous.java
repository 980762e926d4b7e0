package io.reactor.stress.races;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** For races in which one actor has far more to do, so that the other would run ahead and never meet it. */
public final class Rendezvous {
    private static final int SPINS_BEFORE_YIELDING = 2_000;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final AtomicInteger arrivals = new AtomicInteger();

    @SuppressWarnings("ThreadPriorityCheck") // The other actor may be waiting for this processor.
    public static void await(BooleanSupplier condition) {
        for (int spins = 0; spins < SPINS_BEFORE_YIELDING; spins++) {
            if (condition.getAsBoolean()) {
                return;
            }
        }
        for (long start = System.nanoTime(); !condition.getAsBoolean(); Thread.yield()) {
            if (System.nanoTime() - start > PATIENCE_NANOS) {
                throw new AssertionError("The other actor has stopped");
            }
        }
    }

    /** Lets each of two actors go on at a random moment, from nanoseconds to microseconds after both have come. */
    public void meet() {
        var random = ThreadLocalRandom.current();
        int pauses = random.nextInt(1 << random.nextInt(8));
        arrivals.incrementAndGet();
        await(() -> arrivals.get() == 2);
        for (; pauses > 0; pauses--) {
            Thread.onSpinWait();
        }
    }
}
