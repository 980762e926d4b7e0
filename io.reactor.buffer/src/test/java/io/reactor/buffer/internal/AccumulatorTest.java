package io.reactor.buffer.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.AllocatorFixture;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AccumulatorTest extends AllocatorFixture {
    private static final int PIECE_BYTES = 64 << 10;

    private final Accumulator accumulator = new Accumulator();

    @Test
    void piecesOfAnySizeAndKindComeOutInOrderAndPinLittleMore() {
        var random = new Random(1);
        byte[] stream = randomBytes(random, 8 * MIB);
        int taken = 0;
        for (int added = 0, length; added < stream.length; added += length) {
            length = Math.min(random.nextInt(1 << random.nextInt(18)), stream.length - added);
            Kind kind = random.nextBoolean() ? Kind.POOLED_NATIVE : KINDS.get(random.nextInt(KINDS.size()));
            kind = kind == Kind.POOLED_HEAP || (kind == Kind.COMPOSITE && length > 20_000) ? Kind.SLICE : kind;
            accumulator.append(make(kind, Arrays.copyOfRange(stream, added, added + length)), pool);
            if (random.nextInt(12) == 0) {
                try (Buffer message = accumulator.buffer().readSlice(random.nextInt(accumulator.readableBytes() + 1))) {
                    int end = taken + message.readableBytes();
                    assertArrayEquals(Arrays.copyOfRange(stream, taken, end), message.toByteArray());
                    taken = end;
                }
            }
            assertTrue(accumulator.shrink(pool) <= Math.max(4L * accumulator.readableBytes(), 256));
            assertEquals(added + length - taken, accumulator.readableBytes());
        }
        accumulator.clear();
    }

    @Test
    void largePiecesAreNotCopied() {
        try (BufferAllocator copies = exact(BufferAllocator.builder())) {
            for (int i = 0; i < 16; i++) {
                accumulator.append(pool.copyOf(new byte[PIECE_BYTES]), copies);
            }
            assertEquals(0, copies.stats().usedBytes());
            assertEquals(MIB, accumulator.pinnedBytes());
            accumulator.clear();
        }
    }

    @Test
    void aTrickleSharesBlocks() {
        for (int i = 0; i < 100_000; i++) {
            accumulator.append(Buffer.wrap(new byte[] {(byte) i}), pool);
        }
        assertTrue(accumulator.pinnedBytes() < 120_000);
        assertEquals((byte) 99_999, accumulator.buffer().getByte(99_999));
        accumulator.clear();
    }

    @Test
    void aPieceIsReleasedAndTheRestKeptWhenMemoryRunsOut() {
        BufferAllocator small = exact(BufferAllocator.builder().unpooled().limitBytes(MIB));
        Buffer all = small.allocate(MIB);
        accumulator.append(pool.copyOf(new byte[PIECE_BYTES]), small);
        Buffer piece = pool.copyOf(new byte[1]);
        assertThrows(MemoryLimitException.class, () -> accumulator.append(piece, small));
        all.release();
        assertTrue(piece.isReleased());
        assertEquals(PIECE_BYTES, accumulator.readableBytes());
        accumulator.clear();
    }
}
