package io.reactor.buffer;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.base.EventExecutorGroup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The first releases by another thread are finished by the thread that allocated. */
class ForeignReleaseTest {
    private final BufferAllocator allocator =
            BufferAllocator.builder().leakCheck(BufferAllocator.LeakCheck.OFF).build();
    private final EventExecutorGroup owner = EventExecutorGroup.create(1);

    @AfterEach
    void close() {
        owner.close();
        allocator.close();
    }

    @Test
    void anIdleOwnerIsWokenForThemAndNotNeededAfterwards() throws Exception {
        Buffer first = owner.submit(() -> allocator.allocate(64)).await();
        Buffer second = owner.submit(() -> allocator.allocate(64)).await();
        first.release();
        owner.submit(() -> {}).await();
        assertEquals(64, allocator.stats().usedBytes());
        second.release();
        assertEquals(0, allocator.stats().usedBytes());
    }

    @Test
    void anOwnerThatAllocatesInOneLongTaskDoesNotLetThemPileUp() throws Exception {
        long usedBytes = owner.submit(() -> {
                    for (int i = 0; i < 200; i++) {
                        Thread.startVirtualThread(allocator.allocate(64)::release)
                                .join();
                    }
                    return allocator.stats().usedBytes();
                })
                .await();
        assertEquals(0, usedBytes);
    }
}
