package io.reactor.base;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.internal.DefaultPromise;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FutureTest extends ExecutorFixture {
    private final IOException failure = new IOException("expected");
    private final Promise<String> promise = executor.newPromise();

    @Test
    void isPendingAtFirst() {
        assertFalse(promise.isDone() || promise.isSuccess() || promise.isCancelled());
        assertNull(promise.cause());
        assertEquals(Future.State.RUNNING, promise.state());
        assertThrows(NullPointerException.class, () -> promise.tryFailure(null));
        assertThrows(NullPointerException.class, () -> promise.addListener(null));
    }

    @Test
    void successIsFinalAndMayBeNull() throws Exception {
        assertTrue(promise.trySuccess(null));
        assertFalse(promise.trySuccess("late") || promise.tryFailure(failure) || promise.cancel(true));
        assertTrue(promise.isSuccess());
        assertNull(promise.await());
        assertNull(promise.get(0, SECONDS));
    }

    @Test
    void everyWaitReportsTheFailure() {
        assertTrue(promise.tryFailure(failure));
        assertFalse(promise.isSuccess() || promise.isCancelled());
        assertSame(failure, promise.cause());
        assertSame(failure, promise.exceptionNow());
        assertSame(
                failure, assertThrows(CompletionException.class, promise::await).getCause());
        assertSame(failure, assertThrows(ExecutionException.class, promise::get).getCause());
    }

    @Test
    void cancellationReachesListenersAndWaits() throws Exception {
        var heard = new CompletableFuture<Throwable>();
        promise.addListener(done -> heard.complete(done.cause()));
        assertTrue(promise.cancel(false));
        assertInstanceOf(CancellationException.class, heard.get());
        assertEquals(Future.State.CANCELLED, promise.state());
        assertFalse(promise.trySuccess("late") || promise.isSuccess());
        assertThrows(CancellationException.class, promise::await);
        assertThrows(CancellationException.class, promise::get);
    }

    @Test
    void listenersRunOnceInOrderOnTheExecutorEvenIfOneThrows() throws Exception {
        var order = new ArrayList<Integer>();
        for (int i : upTo(100)) {
            promise.addListener(_ -> {
                order.add(executor.inEventLoop() ? i : -1);
                if (i == 50) {
                    throw new AssertionError("expected");
                }
            });
        }
        promise.trySuccess("done");
        promise.trySuccess("again");
        promise.addListener(_ -> order.add(executor.inEventLoop() ? 100 : -1));
        assertEquals(upTo(101), executor.submit(() -> order).await());
    }

    @Test
    void listenersRunOnceAfterTheExecutorEnded() {
        var heard = new ArrayList<String>();
        promise.addListener(_ -> heard.add("before"));
        group.close();
        promise.addListener(_ -> heard.add("ended"));
        promise.tryFailure(failure);
        promise.addListener(_ -> heard.add("done"));
        assertEquals(List.of("before", "ended", "done"), heard);
    }

    @Test
    void racingCompletionsHaveOneWinnerAndLoseNoListener() throws Exception {
        List<Promise<Integer>> promises =
                Stream.generate(Promise::<Integer>create).limit(20_000).toList();
        var wins = new AtomicInteger();
        var heard = new AtomicInteger();
        race(
                4,
                racer -> promises.forEach(each -> {
                    each.addListener(_ -> heard.incrementAndGet());
                    if (racer == 0 ? each.cancel(false) : each.trySuccess(racer)) {
                        wins.incrementAndGet();
                    }
                }));
        assertEquals(promises.size(), wins.get());
        assertEquals(4 * promises.size(), heard.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLongChainDoesNotOverflowTheStack(boolean onExecutor) throws Exception {
        Supplier<Promise<Integer>> promises = onExecutor ? executor::newPromise : Promise::create;
        Promise<Integer> first = promises.get();
        Promise<Integer> last = first;
        for (int i = 0; i < 100_000; i++) {
            Promise<Integer> next = promises.get();
            last.addListener(done -> next.trySuccess(done.resultNow() + 1));
            last = next;
        }
        first.trySuccess(0);
        assertEquals(100_000, last.await(Duration.ofSeconds(20)));
    }

    @Test
    void aListenerMayAddItselfAgainAndAgain() {
        Promise<String> done = Promise.create();
        done.trySuccess("done");
        var runs = new AtomicInteger();
        done.addListener(new Consumer<>() {
            @Override
            public void accept(Future<String> future) {
                if (runs.incrementAndGet() < 100_000) {
                    future.addListener(this);
                }
            }
        });
        assertEquals(100_000, runs.get());
    }

    @Test
    void aTimeoutIsNeverEarlyAndLeavesTheOperationGoing() throws Exception {
        long start = System.nanoTime();
        assertThrows(TimeoutException.class, () -> promise.await(Duration.ofMillis(20)));
        assertTrue(System.nanoTime() - start >= MILLISECONDS.toNanos(20));
        assertThrows(TimeoutException.class, () -> promise.get(Long.MIN_VALUE, HOURS));
        executor.schedule(() -> promise.trySuccess("done"), 10, MILLISECONDS);
        assertEquals("done", promise.await(Duration.ofSeconds(Long.MAX_VALUE)));
    }

    @Test
    void anInterruptEndsAWait() {
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, promise::await);
        assertFalse(promise.isDone());
    }

    @Test
    void allWaitersWakeWhileTheExecutorIsBusy() throws Exception {
        CountDownLatch busy = occupy();
        try (var waiters = Executors.newVirtualThreadPerTaskExecutor()) {
            var results = Stream.generate(() -> waiters.submit(() -> promise.await()))
                    .limit(50)
                    .toList();
            promise.trySuccess("done");
            for (var result : results) {
                assertEquals("done", result.get(20, SECONDS));
            }
        }
        busy.countDown();
    }

    @Test
    void waitingOnItsOwnThreadThrowsUntilItIsDone() throws Exception {
        CompletableFuture<String> derived =
                promise.toCompletionStage().thenApply(String::trim).toCompletableFuture();
        List<Executable> waits = List.of(
                promise::await,
                promise::get,
                () -> promise.await(Duration.ofHours(1)),
                () -> promise.get(1, HOURS),
                derived::join,
                derived::get,
                () -> derived.get(1, HOURS));
        Future<String> result = executor.submit(() -> {
            waits.forEach(wait -> assertThrows(IllegalStateException.class, wait));
            promise.trySuccess(" done");
            return promise.await() + derived.join();
        });
        assertEquals(" donedone", result.await());
    }

    @Test
    void aStageFollowsItsFuture() {
        Promise<String> failing = executor.newPromise();
        Promise<String> cancelled = executor.newPromise();
        for (int round = 0; round < 2; round++) {
            var stages = Stream.of(promise, failing, cancelled)
                    .map(each -> each.toCompletionStage().toCompletableFuture())
                    .toList();
            promise.trySuccess("done");
            failing.tryFailure(failure);
            cancelled.cancel(false);
            assertEquals("done", stages.get(0).join());
            assertSame(
                    failure,
                    assertThrows(CompletionException.class, stages.get(1)::join).getCause());
            assertThrows(CancellationException.class, stages.get(2)::join);
        }
    }

    @Test
    void cancellingAStageCancelsItsFuture() {
        promise.toCompletionStage().toCompletableFuture().cancel(false);
        assertTrue(promise.isCancelled());
    }

    @Test
    void aPromiseFollowsAStage() {
        var stage = new CompletableFuture<String>();
        assertFalse(promise.completeWith(stage).isDone());
        stage.complete("done");
        assertEquals("done", promise.resultNow());
        var derived = CompletableFuture.<String>failedFuture(failure).thenApply(String::trim);
        assertSame(failure, Promise.<String>create().completeWith(derived).cause());
    }

    @Test
    void aCancelledStageCancelsThePromiseOrElseFailsIt() {
        var stage = new CompletableFuture<String>();
        stage.cancel(false);
        assertTrue(promise.completeWith(stage).isCancelled());
        Promise<String> uncancellable =
                DefaultPromise.<String>uncancellable(null).completeWith(stage);
        assertFalse(uncancellable.isCancelled());
        assertInstanceOf(CancellationException.class, uncancellable.cause());
    }
}
