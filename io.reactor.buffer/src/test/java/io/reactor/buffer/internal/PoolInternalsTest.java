package io.reactor.buffer.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.EventExecutorGroup;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator.LeakCheck;
import io.reactor.buffer.MemoryLimitException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PoolInternalsTest {
    @Test
    void sizeClassesCoverEverySizeAndWasteAtMostAThird() {
        int previous = 0;
        for (int index = 0; index < SizeClass.COUNT; index++) {
            int bytes = new SizeClass(index, null, null).blockBytes;
            assertEquals(index, SizeClass.indexFor(previous + 1));
            assertEquals(index, SizeClass.indexFor(bytes));
            assertTrue(index == 0 || bytes - previous <= bytes / 3);
            previous = bytes;
        }
        assertEquals(Buffer.MAX_CAPACITY, previous);
    }

    @ParameterizedTest
    @MethodSource("allocators")
    void aBlockThatARaceFreesTwiceCountsOnceAndCanBeUsedAgain(BlockAllocator allocator) {
        try (allocator) {
            Block block = allocator.allocateBlock(64);
            block.release(1);
            block.release(1);
            block.release(257);
            assertEquals(0, allocator.stats().usedBytes());
            allocator.allocate(64).release();
            assertEquals(0, allocator.stats().usedBytes());
        }
    }

    @Test
    void aScanThatARacingReleaseOvertakesEnds() {
        var buffer = (IndexedBuffer) Buffer.wrap(new byte[8]);
        buffer.release();
        assertThrows(IllegalStateException.class, () -> Runs.indexOf(buffer, (byte) 1, 0, 8));
        assertThrows(IllegalStateException.class, () -> Runs.equal(buffer, 0, buffer, 0, 8));
    }

    @ParameterizedTest
    @MethodSource("allocators")
    void pressureBeginsPastThreeQuartersOfTheLimit(BlockAllocator allocator) {
        var signals = new AtomicInteger();
        allocator.addPressureListener(signals::incrementAndGet);
        try (allocator;
                var _ = allocator.allocate(768 << 10)) {
            assertEquals(0, signals.get());
            try (var _ = allocator.allocate(64 << 10)) {
                assertEquals(1, signals.get());
                assertEquals(Pressure.HIGH, allocator.pressure());
            }
            allocator.trim();
            assertEquals(Pressure.NONE, allocator.pressure());
        }
    }

    @Test
    void scatteredFreeMemoryServesSmallBlocksAndCountsAsPressureOnceItFailsALargeOne() throws InterruptedException {
        int pageBytes = 2048;
        var pages = new ArrayList<Buffer>();
        try (var pool = new PooledAllocator(true, 1 << 20, LeakCheck.OFF)) {
            while (pages.size() < (1 << 20) / pageBytes) {
                pages.add(pool.allocate(pageBytes));
            }
            for (int i = 0; i < pages.size(); i += 2) {
                pages.get(i).release();
            }
            try (var owner = EventExecutorGroup.create(1)) {
                owner.submit(() -> pool.allocate(96).release()).await();
                assertEquals(1 << 19, pool.stats().usedBytes(), "The block is cached under its own size");
            }
            assertEquals(Pressure.NONE, pool.pressure());
            assertThrows(MemoryLimitException.class, () -> pool.allocate(8 * pageBytes));
            assertEquals(Pressure.HIGH, pool.pressure());
            pages.forEach(Buffer::close);
        }
    }

    @Test
    void aClosedPoolGivesItsMemoryToTheSystem() throws InterruptedException {
        MemorySegment memory;
        try (var pool = new PooledAllocator(true, 1 << 20, LeakCheck.EXACT);
                var buffer = pool.allocate(8, 8)) {
            memory = buffer.writableSegment();
        }
        var trimmerCaughtUp = new CountDownLatch(1);
        Trimmer.afterInterval(trimmerCaughtUp::countDown);
        trimmerCaughtUp.await();
        assertFalse(memory.scope().isAlive());
    }

    /** The tally is a plain field, so an update from another thread could be lost. */
    @Test
    void onlyTheSlicingThreadsReleasesAreTallied() {
        Block block = Block.wrapping(MemorySegment.ofArray(new byte[1]));
        block.retain(1, 3);
        block.beginTally();
        block.release(1);
        CompletableFuture.runAsync(() -> block.release(2)).join();
        assertEquals(1, block.endTally());
        assertTrue(block.isHeldOnlyBy(2));
    }

    static List<BlockAllocator> allocators() {
        return List.of(
                new PooledAllocator(true, 1 << 20, LeakCheck.OFF),
                new UnpooledAllocator(false, 1 << 20, LeakCheck.OFF));
    }
}
