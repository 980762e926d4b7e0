package io.reactor.base;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShutdownTest extends ExecutorFixture {
    private static final Duration DISTANT = Duration.ofSeconds(Long.MAX_VALUE);

    @Test
    void runsAcceptedTasksAndTheirFollowUpsAndRejectsOthers() throws Exception {
        CountDownLatch busy = occupy();
        Future<Future<Integer>> accepted = executor.submit(() -> executor.submit(() -> 1));
        assertFalse(group.isShutdown());
        assertSame(group.terminationFuture(), group.shutdownGracefully(DISTANT));
        assertTrue(group.isShutdown());
        assertThrows(RejectedExecutionException.class, () -> group.execute(() -> {}));
        assertThrows(RejectedExecutionException.class, () -> group.submit(() -> {}));
        assertThrows(RejectedExecutionException.class, () -> group.schedule(() -> {}, 1, SECONDS));
        assertFalse(group.terminationFuture().cancel(true));
        assertFalse(group.awaitTermination(1, MILLISECONDS) || group.isTerminated());
        busy.countDown();
        assertTrue(group.awaitTermination(20, SECONDS) && group.isTerminated());
        assertEquals(1, accepted.resultNow().resultNow());
    }

    @Test
    void cancelsATimerThatALastTaskSetsAnHourAhead() throws Exception {
        CountDownLatch busy = occupy();
        Future<Future<Integer>> last = executor.submit(() -> executor.schedule(() -> 1, 1, HOURS));
        group.shutdownGracefully(DISTANT);
        busy.countDown();
        assertTrue(group.awaitTermination(20, SECONDS));
        assertTrue(last.resultNow().isCancelled());
    }

    @Test
    void runsDueTimersButRepeatsNothing() throws Exception {
        CountDownLatch busy = occupy();
        Future<Integer> due = executor.schedule(() -> 1, 0, SECONDS);
        Future<?> alwaysDue = executor.scheduleAtFixedRate(() -> {}, 0, 1, NANOSECONDS);
        group.shutdownGracefully(DISTANT);
        busy.countDown();
        assertTrue(group.awaitTermination(20, SECONDS));
        assertEquals(1, due.resultNow());
        assertTrue(alwaysDue.isCancelled());
    }

    @Test
    void shutdownNowInterruptsAndCancels() throws Exception {
        occupy();
        Future<?> waiting = executor.submit(() -> {});
        var interrupted = new AtomicBoolean();
        executor.execute(() -> interrupted.set(Thread.currentThread().isInterrupted()));
        assertEquals(List.of(), group.shutdownNow());
        assertTrue(group.awaitTermination(20, SECONDS));
        assertTrue(waiting.isCancelled());
        assertTrue(interrupted.get());
    }

    @Test
    void anInterruptedCloseHaltsAndKeepsTheInterrupt() throws Exception {
        occupy();
        Thread.currentThread().interrupt();
        group.close();
        assertTrue(Thread.interrupted());
        assertTrue(group.isTerminated());
    }

    @Test
    void waitingForTheGroupOnItsOwnThreadThrows() throws Exception {
        List<Callable<Integer>> tasks = List.of(() -> 1);
        List<Executable> waits = List.of(
                group::close,
                executor::close,
                () -> group.awaitTermination(1, HOURS),
                group.terminationFuture()::await,
                () -> group.invokeAll(tasks),
                () -> group.invokeAny(tasks),
                () -> group.invokeAll(tasks, 1, HOURS),
                () -> group.invokeAny(tasks, 1, HOURS));
        executor.submit(() -> waits.forEach(wait -> assertThrows(IllegalStateException.class, wait)))
                .await();
        assertFalse(group.isShutdown());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyFutureSettlesOnceInARaceWithShutdown(boolean graceful) throws Exception {
        for (int round = 0; round < 60; round++) {
            var accepted = new AtomicInteger();
            var settled = new AtomicInteger();
            int shutdownAt = round * 5;
            try (var racing = EventExecutorGroup.create(2)) {
                race(3, racer -> {
                    try {
                        for (int i = 0; i < 1000; i++) {
                            submitAs(racer, racing, settled::incrementAndGet);
                            if (accepted.getAndIncrement() == shutdownAt) {
                                var _ = graceful ? racing.shutdownGracefully(DISTANT) : racing.shutdownNow();
                            }
                        }
                    } catch (RejectedExecutionException e) {
                        assertTrue(accepted.get() > shutdownAt);
                    }
                });
            }
            assertEquals(accepted.get(), settled.get());
        }
    }

    private static void submitAs(int racer, EventExecutorGroup target, Runnable whenSettled) {
        switch (racer) {
            case 0 -> target.execute(whenSettled);
            case 1 -> target.submit(() -> {}).addListener(_ -> whenSettled.run());
            default -> target.schedule(() -> {}, 1, HOURS).addListener(_ -> whenSettled.run());
        }
    }
}
