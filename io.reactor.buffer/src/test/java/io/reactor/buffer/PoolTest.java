package io.reactor.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.Future;
import io.reactor.buffer.BufferAllocator.Stats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest extends AllocatorFixture {
    private static final int FLOOR_BYTES = 4 * MIB;

    private final EventExecutorGroup executor = EventExecutorGroup.create(1);

    @AfterEach
    void endExecutor() {
        executor.close();
    }

    static List<BufferAllocator.Builder> builders() {
        return List.of(
                BufferAllocator.builder(),
                BufferAllocator.builder().heap(),
                BufferAllocator.builder().unpooled(),
                BufferAllocator.builder().heap().unpooled());
    }

    @ParameterizedTest
    @CsvSource({"0,64", "64,64", "65,96", "97,128", "1500,1536", "65537,98304", "2097153,3145728", "5000000,6291456"})
    void roundsUpToASizeClassAndCountsIt(int requested, int capacity) {
        try (Buffer buffer = pool.allocate(requested)) {
            assertEquals(capacity, buffer.capacity());
            assertEquals(
                    new Stats(capacity, 0, capacity > 2 * MIB ? capacity : FLOOR_BYTES, 64 * MIB, 0), pool.stats());
        }
    }

    @Test
    void growthSkipsNoSizeClass() {
        try (Buffer buffer = pool.allocate(0)) {
            for (int next : new int[] {96, 128, 192, 256, 384}) {
                assertEquals(next, buffer.ensureWritable(buffer.capacity() + 1).capacity());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 64})
    void liveBuffersNeverOverlap(int limitMib) throws Exception {
        BufferAllocator allocator = exact(BufferAllocator.builder().limitBytes((long) limitMib * MIB));
        Runnable churn = () -> {
            var random = new Random(limitMib);
            var live = new Buffer[24];
            var contents = new byte[live.length][];
            for (int step = 0; step < 3000; step++) {
                int slot = random.nextInt(live.length);
                if (live[slot] != null) {
                    assertArrayEquals(contents[slot], live[slot].toByteArray());
                    live[slot].release();
                }
                contents[slot] = randomBytes(random, random.nextInt(limitMib << random.nextInt(14)));
                live[slot] = allocator.copyOf(contents[slot]);
            }
            List.of(live).forEach(Buffer::close);
        };
        Future<?> withCache = executor.submit(churn);
        churn.run();
        withCache.await();
    }

    @Test
    void onlyAnExecutorHasACacheAndItEndsWithTheThread() throws Exception {
        pool.allocate(100).release();
        assertEquals(new Stats(0, 0, FLOOR_BYTES, 64 * MIB, 0), pool.stats());
        executor.submit(() -> pool.allocate(100).release()).await();
        assertEquals(
                List.of(0L, 1), List.of(pool.stats().usedBytes(), pool.stats().threadCaches()));
        assertTrue(pool.stats().cachedBytes() >= 128);
        executor.close();
        assertEquals(new Stats(0, 0, FLOOR_BYTES, 64 * MIB, 0), pool.stats());
    }

    @Test
    void virtualThreadsLeaveNothingBehind() {
        var done = new AtomicInteger();
        try (BufferAllocator allocator = BufferAllocator.builder().build()) {
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 100_000; i++) {
                    threads.execute(() -> {
                        allocator.allocate(1024).release();
                        done.incrementAndGet();
                    });
                }
            }
            assertEquals(100_000, done.get());
            assertEquals(new Stats(0, 0, FLOOR_BYTES, allocator.stats().limitBytes(), 0), allocator.stats());
        }
    }

    @Test
    void memoryFreedOnOtherThreadsIsReused() throws Exception {
        for (int round = 0; round < 20; round++) {
            executor.submit(() -> allocate(pool, 100, 16 << 10)).await().forEach(Buffer::close);
            List<Buffer> buffers = allocate(pool, 100, 16 << 10);
            executor.submit(() -> buffers.forEach(Buffer::close)).await();
        }
        assertEquals(
                List.of(0L, (long) FLOOR_BYTES),
                List.of(pool.stats().usedBytes(), pool.stats().reservedBytes()));
        assertTrue(pool.stats().cachedBytes() <= 256 << 10);
    }

    @ParameterizedTest
    @MethodSource("builders")
    void theLimitGivesAClearErrorAndPasses(BufferAllocator.Builder builder) {
        BufferAllocator allocator = exact(builder.limitBytes(MIB));
        List<Buffer> buffers = allocate(allocator, 64, 16 << 10);
        assertEquals(
                "Cannot allocate 64 bytes: 1048576 are in use and 1048576 reserved,"
                        + " and the allocator's limit is 1048576. Release buffers, or raise limitBytes.",
                assertThrows(MemoryLimitException.class, () -> allocator.allocate(64))
                        .getMessage());
        Buffer growing = buffers.getFirst().writeInt(7);
        assertThrows(MemoryLimitException.class, () -> growing.ensureWritable(16 << 10));
        assertEquals(7, growing.readInt());
        buffers.forEach(Buffer::close);
        assertThrows(MemoryLimitException.class, () -> allocator.allocate(Buffer.MAX_CAPACITY));
        allocator.allocate(MIB).release();
        allocate(allocator, 1024, 1024).forEach(Buffer::close);
    }

    @Test
    void theLimitErrorNamesTheRoundedSize() {
        BufferAllocator allocator = exact(BufferAllocator.builder().limitBytes(1_200_000));
        var error = assertThrows(MemoryLimitException.class, () -> allocator.allocate(1_100_000));
        assertTrue(error.getMessage().startsWith("Cannot allocate 1572864 bytes"), error.getMessage());
    }

    @Test
    void anExecutorAtTheLimitEmptiesItsCacheFirst() throws Exception {
        BufferAllocator allocator = exact(BufferAllocator.builder().limitBytes(MIB));
        executor.submit(() -> {
                    allocator.allocate(64).release();
                    assertTrue(allocator.stats().cachedBytes() > 0);
                    allocator.allocate(MIB).release();
                })
                .await();
    }

    @Test
    void refusesATinyLimitAndClosingTheSharedPool() {
        assertThrows(
                IllegalArgumentException.class, () -> BufferAllocator.builder().limitBytes(MIB - 1));
        assertThrows(UnsupportedOperationException.class, BufferAllocator.shared()::close);
        BufferAllocator.shared().allocate(1).release();
    }

    @Test
    void trimKeepsOnlyWhatIsLiveAndTheFloor() {
        try (Buffer live = pool.copyOf("live", UTF_8)) {
            allocate(pool, 30, MIB).forEach(Buffer::close);
            pool.trim();
            assertEquals(FLOOR_BYTES, pool.stats().reservedBytes());
            assertEquals("live", live.toString(UTF_8));
        }
    }

    @Test
    void aBurstIsHandedBackByItself() throws Exception {
        burst(48);
    }

    @Test
    @Tag("long")
    void aGibibyteIsHandedBackByItself() throws Exception {
        burst(1024);
    }

    @ParameterizedTest
    @MethodSource("builders")
    void closeSparesLiveBuffersAndFreesEverythingAfterThem(BufferAllocator.Builder builder) throws Exception {
        BufferAllocator allocator = builder.build();
        Buffer live = executor.submit(() -> allocator.copyOf("live", UTF_8)).await();
        allocator.close();
        assertEquals(
                "The allocator is closed",
                assertThrows(IllegalStateException.class, () -> allocator.allocate(1))
                        .getMessage());
        executor.submit(() -> assertEquals(0, allocator.stats().threadCaches())).await();
        assertEquals("live", live.toString(UTF_8));
        assertTrue(allocator.stats().reservedBytes() > 0);
        executor.submit(() -> live.release()).await();
        assertEquals(new Stats(0, 0, 0, allocator.stats().limitBytes(), 0), allocator.stats());
    }

    private void burst(int mebibytes) throws InterruptedException {
        try (BufferAllocator allocator =
                BufferAllocator.builder().limitBytes(2048L * MIB).build()) {
            executor.submit(() -> {
                        var buffers = new ArrayList<>(allocate(allocator, mebibytes * 32, 16 << 10));
                        buffers.addAll(allocate(allocator, mebibytes / 16, 8 * MIB));
                        assertEquals((long) mebibytes * MIB, allocator.stats().usedBytes());
                        // Leaves blocks of many chunks in the thread's cache.
                        Collections.shuffle(buffers, new Random(1));
                        buffers.forEach(Buffer::close);
                    })
                    .await();
            eventually(() -> allocator.stats().reservedBytes() <= FLOOR_BYTES);
        }
    }

    private static List<Buffer> allocate(BufferAllocator allocator, int count, int bytes) {
        return Stream.generate(() -> allocator.allocate(bytes)).limit(count).toList();
    }
}
