package io.reactor.base;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExecutorTest extends ExecutorFixture {
    @Test
    void keepsTheOrderOfEachSubmitter() throws Exception {
        List<List<Integer>> seen =
                Stream.<List<Integer>>generate(ArrayList::new).limit(4).toList();
        race(
                4,
                racer -> upTo(20_000)
                        .forEach(i -> executor.execute(() -> seen.get(racer).add(i))));
        group.close();
        assertEquals(Collections.nCopies(4, upTo(20_000)), seen);
    }

    @Test
    void anEarlierTaskFromAnotherThreadRunsBeforeItsOwn() throws Exception {
        var order = new ArrayList<Integer>();
        executor.submit(() -> {
                    executor.execute(() -> order.add(0));
                    race(1, _ -> executor.execute(() -> order.add(1)));
                    executor.execute(() -> order.add(2));
                    return true;
                })
                .await();
        group.close();
        assertEquals(upTo(3), order);
    }

    @Test
    void neverMissesAWakeUp() throws Exception {
        for (int i : upTo(3000)) {
            assertEquals(i, executor.submit(() -> {}, i).get(20, SECONDS));
        }
    }

    @Test
    void outlivesFailingTasks() throws Exception {
        var failure = new AssertionError("expected");
        Runnable failing = () -> {
            throw failure;
        };
        executor.execute(failing);
        assertSame(
                failure,
                assertThrows(ExecutionException.class, executor.submit(failing)::get)
                        .getCause());
        assertTrue(executor.submit(executor::inEventLoop).await());
        assertFalse(executor.inEventLoop());
    }

    @Test
    void refusesBadArguments() {
        assertThrows(NullPointerException.class, () -> group.execute(null));
        assertThrows(NullPointerException.class, () -> group.submit((Runnable) null));
        assertThrows(NullPointerException.class, () -> group.schedule((Callable<?>) null, 1, SECONDS));
        assertThrows(NullPointerException.class, () -> group.schedule(() -> {}, 1, null));
        assertThrows(IllegalArgumentException.class, () -> group.scheduleAtFixedRate(() -> {}, 0, 0, SECONDS));
        assertThrows(IllegalArgumentException.class, () -> group.scheduleWithFixedDelay(() -> {}, 0, -1, SECONDS));
    }

    @Test
    void invokesAllAndAny() throws Exception {
        Callable<Integer> failing = () -> {
            throw new IOException("expected");
        };
        var results = group.invokeAll(List.of(failing, () -> 2));
        assertInstanceOf(IOException.class, results.get(0).exceptionNow());
        assertEquals(2, results.get(1).resultNow());
        assertEquals(2, group.invokeAny(List.of(failing, () -> 2)));
        assertThrows(ExecutionException.class, () -> group.invokeAny(List.of(failing)));
        occupy();
        assertTrue(group.invokeAll(List.of(failing), 5, MILLISECONDS).getFirst().isCancelled());
        assertThrows(TimeoutException.class, () -> group.invokeAny(List.of(failing), 5, MILLISECONDS));
    }

    @Test
    void aCancelledTaskNeverRuns() throws Exception {
        CountDownLatch busy = occupy();
        var runs = new AtomicInteger();
        assertTrue(executor.submit(runs::incrementAndGet).cancel(true));
        assertTrue(executor.schedule(runs::incrementAndGet, 0, SECONDS).cancel(true));
        busy.countDown();
        assertEquals(0, executor.schedule(runs::get, 1, MILLISECONDS).await());
    }

    @Test
    void timersAreNeverEarly() throws Exception {
        var random = new Random(1);
        var lateness = new ArrayList<Future<Long>>();
        for (int i = 0; i < 500; i++) {
            long delayNanos = random.nextLong(-1_000_000, 30_000_000);
            long due = System.nanoTime() + delayNanos;
            lateness.add(executor.schedule(() -> System.nanoTime() - due, delayNanos, NANOSECONDS));
        }
        for (Future<Long> each : lateness) {
            assertTrue(each.await() >= 0);
        }
    }

    @ParameterizedTest
    @EnumSource(TimeUnit.class)
    void theLongestDelayNeverFiresAndHoldsUpNothing(TimeUnit unit) throws Exception {
        var runs = new AtomicInteger();
        ScheduledFuture<?> never = executor.schedule(runs::incrementAndGet, Long.MAX_VALUE, unit);
        executor.scheduleAtFixedRate(runs::incrementAndGet, Long.MIN_VALUE, Long.MAX_VALUE, unit);
        executor.scheduleWithFixedDelay(runs::incrementAndGet, 0, Long.MAX_VALUE, unit);
        ScheduledFuture<Integer> soon = executor.schedule(runs::get, 10, MILLISECONDS);
        assertEquals(2, soon.await());
        assertFalse(never.isDone());
        assertTrue(never.getDelay(HOURS) > 1_000_000 && soon.getDelay(NANOSECONDS) <= 0);
        assertTrue(soon.compareTo(never) < 0 && never.compareTo(soon) > 0);
    }

    @Test
    void aFixedRateCatchesUpAndAFixedDelayDoesNot() throws Exception {
        CountDownLatch busy = occupy();
        var atRate = new AtomicInteger();
        var withDelay = new AtomicInteger();
        executor.scheduleAtFixedRate(atRate::incrementAndGet, 0, 1, MILLISECONDS);
        executor.scheduleWithFixedDelay(withDelay::incrementAndGet, 0, 1, MILLISECONDS);
        var counts = executor.schedule(() -> List.of(atRate.get(), withDelay.get()), 20, MILLISECONDS);
        eventually(() -> counts.getDelay(NANOSECONDS) < 0);
        busy.countDown();
        assertTrue(counts.await().get(0) >= 20);
        assertEquals(1, counts.await().get(1));
    }

    @Test
    void aPeriodicTaskEndsWhenItFailsOrIsCancelled() throws Exception {
        var runs = new AtomicInteger();
        Future<?> failing =
                executor.scheduleWithFixedDelay(() -> assertTrue(runs.incrementAndGet() < 3), 0, 1, MILLISECONDS);
        assertThrows(ExecutionException.class, failing::get);
        assertEquals(3, executor.schedule(runs::get, 10, MILLISECONDS).await());

        Future<?> repeating = executor.scheduleAtFixedRate(runs::incrementAndGet, 0, 1, MILLISECONDS);
        eventually(() -> runs.get() > 6);
        assertTrue(repeating.cancel(false));
        assertEquals(
                executor.submit(runs::get).await(),
                executor.schedule(runs::get, 10, MILLISECONDS).await());
    }

    @Test
    void cancellingATimerFreesItAtOnce() throws Exception {
        Future<?> timer = executor.schedule(() -> {}, 1, HOURS);
        executor.submit(() -> {}).await();
        var reference = new WeakReference<>(timer);
        timer.cancel(false);
        timer = null;
        collectUntil(() -> reference.refersTo(null));
    }

    @Test
    void aTaskThatResubmitsItselfStarvesNothingAndEndsAtTheDeadline() throws Exception {
        var rejected = new AtomicBoolean();
        executor.execute(new Runnable() {
            @Override
            public void run() {
                try {
                    executor.execute(this);
                } catch (RejectedExecutionException e) {
                    rejected.set(true);
                }
            }
        });
        assertEquals(1, executor.schedule(() -> 1, 10, MILLISECONDS).await());
        assertEquals(2, executor.submit(() -> 2).await());
        assertFalse(rejected.get());
        group.shutdownGracefully(Duration.ofMillis(20)).await();
        assertTrue(rejected.get());
    }

    @Test
    void aLeftoverInterruptReachesNoOtherTask() throws Exception {
        CountDownLatch busy = occupy();
        Callable<Boolean> interruptAgain = () -> {
            boolean found = Thread.currentThread().isInterrupted();
            Thread.currentThread().interrupt();
            return found;
        };
        var found = new ArrayList<Future<Boolean>>();
        for (int i = 0; i < 3; i++) {
            found.add(executor.submit(interruptAgain));
            found.add(executor.schedule(interruptAgain, 0, SECONDS));
        }
        busy.countDown();
        for (Future<Boolean> each : found) {
            assertFalse(each.await());
        }
    }

    @Test
    void sleepsAfterALeftoverInterrupt() throws Exception {
        Thread thread = executor.submit(Thread::currentThread).await();
        executor.submit(thread::interrupt).await();
        eventually(() -> thread.getState() == Thread.State.TIMED_WAITING && !thread.isInterrupted());
        assertEquals(1, executor.submit(() -> 1).await());
    }

    @Test
    void aPeriodicTaskThatCancelsItselfIsFreedAtOnce() throws Exception {
        var own = new AtomicReference<Future<?>>();
        WeakReference<?> reference = executor.submit(() -> {
                    own.set(executor.scheduleAtFixedRate(
                            () -> own.getAndSet(null).cancel(false), 0, 1, HOURS));
                    return new WeakReference<>(own.get());
                })
                .await();
        collectUntil(() -> reference.refersTo(null));
    }
}
