package io.reactor.base.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.ExecutorFixture;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FastThreadLocalTest extends ExecutorFixture {
    private final List<Integer> removed = new CopyOnWriteArrayList<>();
    private final AtomicInteger made = new AtomicInteger();
    private final FastThreadLocal<Integer> local = new FastThreadLocal<>(made::incrementAndGet, removed::add);

    static List<ThreadFactory> threads() {
        return List.of(
                ExecutorThread.factory("own"),
                Thread.ofPlatform().factory(),
                Thread.ofVirtual().factory());
    }

    @ParameterizedTest
    @MethodSource("threads")
    void theHookGetsWhatIsReplacedRemovedOrLeftBehind(ThreadFactory factory) throws Exception {
        assertEquals(1, local.get());
        runOn(factory, () -> {
            local.remove();
            assertEquals(List.of(2, 2), List.of(local.get(), local.get()));
            local.set(local.get());
            local.set(10);
            assertEquals(10, local.get());
            local.remove();
            assertEquals(List.of(2, 10), removed);
            assertEquals(3, local.get());
        });
        collectUntil(() -> removed.size() == 3);
        assertEquals(List.of(2, 10, 3), removed);
        assertEquals(1, local.get());
    }

    @ParameterizedTest
    @MethodSource("threads")
    void anInitializerMayUseManyOthers(ThreadFactory factory) throws Exception {
        var others = upTo(300).stream().map(i -> new FastThreadLocal<>(() -> i)).toList();
        var all = new FastThreadLocal<>(
                () -> others.stream().map(FastThreadLocal::get).toList());
        runOn(factory, () -> {
            assertEquals(1, local.get());
            assertEquals(upTo(300), all.get());
            assertSame(all.get(), all.get());
            assertEquals(1, local.get());
        });
    }

    @ParameterizedTest
    @MethodSource("threads")
    void anExecutorClearsItsValuesBeforeItCountsAsTerminated(ThreadFactory factory) throws Exception {
        assertNull(local.getOnExecutor());
        try (var other = EventExecutorGroup.create(1, factory)) {
            assertEquals(1, other.submit(local::getOnExecutor).await());
            other.shutdownGracefully(Duration.ZERO).await();
            assertEquals(List.of(1), removed);
        }
    }

    @Test
    void aHookMaySetAnotherValueAndFail() throws Exception {
        var troublesome = new FastThreadLocal<>(() -> 0, _ -> {
            local.set(7);
            throw new AssertionError("expected");
        });
        executor.submit(troublesome::get).await();
        group.shutdownGracefully(Duration.ZERO).await(Duration.ofSeconds(20));
        assertEquals(List.of(7), removed);
    }

    private static void runOn(ThreadFactory factory, Runnable body) throws Exception {
        CompletableFuture.runAsync(body, task -> factory.newThread(task).start())
                .get();
    }
}
