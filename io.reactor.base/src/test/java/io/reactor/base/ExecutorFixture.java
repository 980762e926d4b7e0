package io.reactor.base;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Gives each test an executor of its own, and the means to wait on conditions. */
public abstract class ExecutorFixture {
    protected final EventExecutorGroup group = EventExecutorGroup.create(1);
    protected final EventExecutor executor = group.next();

    protected ExecutorFixture() {}

    @AfterEach
    final void endExecutor() {
        group.shutdownNow();
        group.close();
    }

    /** Keeps the executor in a task until the result is counted down. */
    protected final CountDownLatch occupy() throws InterruptedException {
        var entered = new CountDownLatch(1);
        var leave = new CountDownLatch(1);
        executor.submit(() -> {
            entered.countDown();
            return leave.await(1, MINUTES);
        });
        entered.await();
        return leave;
    }

    protected static void eventually(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < SECONDS.toNanos(20), "The condition never came true");
            LockSupport.parkNanos(1_000_000);
        }
    }

    protected static void collectUntil(BooleanSupplier condition) {
        eventually(() -> {
            System.gc();
            return condition.getAsBoolean();
        });
    }

    /** Runs the body on this many threads at once, and fails if any of them does. */
    protected static void race(int threads, IntConsumer body) throws Exception {
        var start = new CyclicBarrier(threads);
        List<Callable<Integer>> racers = IntStream.range(0, threads)
                .<Callable<Integer>>mapToObj(index -> () -> {
                    start.await();
                    body.accept(index);
                    return index;
                })
                .toList();
        try (var pool = Executors.newFixedThreadPool(threads)) {
            for (var racer : pool.invokeAll(racers)) {
                racer.get();
            }
        }
    }

    protected static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
