package io.reactor.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.BufferAllocator.LeakCheck;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** Makes allocators and buffers of every kind, and fails a test that leaks. */
public abstract class AllocatorFixture {
    protected static final int MIB = 1 << 20;
    protected static final List<Kind> KINDS = List.of(Kind.values());

    private final List<BufferAllocator> allocators = new ArrayList<>();
    protected final BufferAllocator pool = exact(BufferAllocator.builder().limitBytes(64 * MIB));
    private final BufferAllocator heapPool =
            exact(BufferAllocator.builder().heap().limitBytes(MIB));
    private final BufferAllocator unpooled = exact(BufferAllocator.builder().unpooled());
    private final BufferAllocator unpooledHeap =
            exact(BufferAllocator.builder().unpooled().heap());

    /** The ways to come by a buffer. */
    public enum Kind {
        POOLED_NATIVE,
        POOLED_HEAP,
        UNPOOLED_NATIVE,
        UNPOOLED_HEAP,
        WRAPPED_ARRAY,
        WRAPPED_DIRECT,
        SLICE,
        COMPOSITE
    }

    protected AllocatorFixture() {}

    @AfterEach
    final void closeAllocators() {
        for (BufferAllocator allocator : allocators) {
            allocator.close();
            assertEquals(0, allocator.stats().usedBytes());
        }
    }

    protected final BufferAllocator exact(BufferAllocator.Builder builder) {
        allocators.add(builder.leakCheck(LeakCheck.EXACT).build());
        return allocators.getLast();
    }

    /** Returns a buffer in which a copy of the bytes is readable from index zero. */
    protected final Buffer make(Kind kind, byte[] bytes) {
        return switch (kind) {
            case POOLED_NATIVE -> pool.copyOf(bytes);
            case POOLED_HEAP -> heapPool.copyOf(bytes);
            case UNPOOLED_NATIVE -> unpooled.copyOf(bytes);
            case UNPOOLED_HEAP -> unpooledHeap.copyOf(bytes);
            case WRAPPED_ARRAY -> Buffer.wrap(bytes.clone());
            case WRAPPED_DIRECT ->
                Buffer.wrap(ByteBuffer.allocateDirect(bytes.length + 3)
                        .put(3, bytes)
                        .position(3));
            case SLICE -> {
                try (Buffer whole =
                        pool.allocate(0).writeByte(-1).writeBytes(bytes).writeLong(-1)) {
                    yield whole.slice(1, bytes.length);
                }
            }
            case COMPOSITE -> {
                var parts = new ArrayList<Buffer>();
                // Parts of 0, 1, 2... bytes, so that numbers of each width lie across borders.
                for (int from = 0, size = 0; from < bytes.length; from += size++) {
                    byte[] part = Arrays.copyOfRange(bytes, from, Math.min(from + size, bytes.length));
                    parts.add(make(KINDS.get(size % KINDS.size()), part));
                }
                yield Buffer.composite(parts.toArray(Buffer[]::new));
            }
        };
    }

    protected final Buffer make(Kind kind, String text) {
        return make(kind, text.getBytes(UTF_8));
    }

    protected static byte[] randomBytes(Random random, int length) {
        var bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    protected static void eventually(BooleanSupplier condition) {
        for (int polls = 0; !condition.getAsBoolean(); polls++) {
            assertTrue(polls < 2000, "The condition never came true");
            LockSupport.parkNanos(10_000_000);
        }
    }
}
