package io.reactor.buffer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.Future;
import io.reactor.buffer.BufferAllocator.LeakCheck;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two threads use one handle at once. They may see anything, but must come back and leave a working allocator. */
class RacingMisuseTest {
    private static final int ROUNDS = 20_000;
    private static final List<Consumer<Buffer>> USES = List.of(
            Buffer::close,
            Buffer::close,
            Buffer::compact,
            Buffer::toByteArray,
            buffer -> buffer.writeBytes(new byte[200]),
            buffer -> buffer.indexOf(new byte[] {0, 1}),
            buffer -> buffer.contentEquals(buffer.keep()),
            buffer -> buffer.share().release(),
            buffer -> buffer.copy().release(),
            buffer -> Buffer.composite(buffer).release());

    static List<BufferAllocator.Builder> allocators() {
        return List.of(
                BufferAllocator.builder(),
                BufferAllocator.builder().heap(),
                BufferAllocator.builder().heap().unpooled());
    }

    @ParameterizedTest
    @MethodSource("allocators")
    void theAllocatorStillWorks(BufferAllocator.Builder builder) throws Exception {
        try (BufferAllocator allocator = builder.leakCheck(LeakCheck.OFF).build()) {
            List<Buffer> buffers = IntStream.range(0, ROUNDS)
                    .mapToObj(i -> i % 3 == 0
                            ? Buffer.composite(allocator.copyOf(new byte[9]), allocator.copyOf(new byte[30]))
                            : allocator.copyOf(new byte[60]))
                    .toList();
            var arrivals = new AtomicInteger();
            try (var racers = EventExecutorGroup.create(2)) {
                for (Future<?> racer : IntStream.range(0, 2)
                        .mapToObj(seed -> racers.submit(() -> misuse(buffers, arrivals, new Random(seed))))
                        .toList()) {
                    racer.await();
                }
            }
            buffers.forEach(Buffer::close);
            allocator.trim();
            List<Buffer> fresh = IntStream.range(0, ROUNDS)
                    .mapToObj(i -> allocator.allocate(60).writeInt(i))
                    .toList();
            long usedBytes = allocator.stats().usedBytes();
            for (int i = 0; i < ROUNDS; i++) {
                assertEquals(i, fresh.get(i).readInt());
                fresh.get(i).release();
            }
            assertTrue(allocator.stats().usedBytes() >= 0);
            assertTrue(usedBytes - allocator.stats().usedBytes() >= 60L * ROUNDS);
        }
    }

    private static void misuse(List<Buffer> buffers, AtomicInteger arrivals, Random random) {
        for (int round = 0; round < ROUNDS; round++) {
            Consumer<Buffer> use = USES.get(random.nextInt(USES.size()));
            arrivals.incrementAndGet();
            // Bounded, so that a machine with one free core is not held up.
            for (int spins = 0; spins < 500 && arrivals.get() < 2 * (round + 1); spins++) {
                Thread.onSpinWait();
            }
            try {
                use.accept(buffers.get(round));
            } catch (IllegalStateException
                    | IndexOutOfBoundsException
                    | IllegalArgumentException
                    | NegativeArraySizeException expected) {
                // The other thread got there first.
            }
        }
    }
}
