package io.reactor.base.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.base.ExecutorFixture;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ObjectPoolTest extends ExecutorFixture {
    private final ObjectPool<Integer> pool = new ObjectPool<>(2, new AtomicInteger()::incrementAndGet);

    @Test
    void anExecutorReusesTheNewestUpToItsCapacity() throws Exception {
        executor.submit(() -> acquireThree().forEach(pool::recycle)).await();
        assertEquals(List.of(2, 1, 4), executor.submit(this::acquireThree).await());
    }

    @Test
    void otherThreadsKeepNothingAndTakeNothingFromAnExecutor() throws Exception {
        executor.submit(() -> pool.recycle(100)).await();
        acquireThree().forEach(pool::recycle);
        assertEquals(List.of(4, 5, 6), acquireThree());
    }

    private List<Integer> acquireThree() {
        return List.of(pool.acquire(), pool.acquire(), pool.acquire());
    }
}
