package io.reactor.benchmarks.micro;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Writes and reads a pooled native buffer. Heap and composite buffers go through the same code first, because a clean
 * type profile flatters.
 */
public class BufferAccess {
    private static final int BYTES = 1024;
    private static final int GROUPS = 16;

    @Benchmark
    public long primitivesReactor(Reactor side) {
        return side.primitives(side.measured, side.seed);
    }

    @Benchmark
    public long primitivesNetty(Netty side) {
        return side.primitives(side.measured, side.seed);
    }

    @Benchmark
    public void bulkReactor(Reactor side) {
        side.bulk(side.measured);
    }

    @Benchmark
    public void bulkNetty(Netty side) {
        side.bulk(side.measured);
    }

    /** The work, on buffers of type {@code B}. */
    public abstract static class Side<B> {
        private static final int MIXING_ROUNDS = 20_000;

        final byte[] source = new byte[BYTES];
        final byte[] target = new byte[BYTES];
        int seed = 1;

        /** Writes {@code GROUPS} numbers from {@code seed} upwards in each width, and returns the sum read back. */
        abstract long primitives(B buffer, int seed);

        abstract void bulk(B buffer);

        final void mixProfiles(List<B> buffers) {
            new SplittableRandom(1).nextBytes(source);
            for (int round = 0; round < MIXING_ROUNDS; round++) {
                for (B buffer : buffers) {
                    Arrays.fill(target, (byte) 0);
                    bulk(buffer);
                    if (!Arrays.equals(source, target) || primitives(buffer, 1) != 4 * GROUPS * (GROUPS + 1) / 2) {
                        throw new IllegalStateException("Read something other than was written to " + buffer);
                    }
                }
            }
        }
    }

    @State(Scope.Benchmark)
    public static class Reactor extends Side<Buffer> {
        final Buffer measured = BufferAllocator.shared().allocate(BYTES);

        @Setup
        public void mix() {
            try (var heapPool = BufferAllocator.builder().heap().build()) {
                var half = new byte[BYTES / 2];
                var pool = BufferAllocator.shared();
                Buffer heap = heapPool.allocate(BYTES);
                Buffer composite = Buffer.composite(pool.copyOf(half), pool.copyOf(half));
                mixProfiles(List.of(measured, heap, composite));
                heap.release();
                composite.release();
            }
        }

        @TearDown
        public void release() {
            measured.release();
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        long primitives(Buffer buffer, int seed) {
            buffer.readerIndex(0).writerIndex(0);
            for (int i = seed; i < seed + GROUPS; i++) {
                buffer.writeLong(i).writeInt(i).writeShort(i).writeByte(i);
            }
            long sum = 0;
            for (int i = 0; i < GROUPS; i++) {
                sum += buffer.readLong() + buffer.readInt() + buffer.readShort() + buffer.readByte();
            }
            return sum;
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        void bulk(Buffer buffer) {
            buffer.readerIndex(0).writerIndex(0).writeBytes(source).readBytes(target);
        }
    }

    @State(Scope.Benchmark)
    public static class Netty extends Side<ByteBuf> {
        final ByteBuf measured = ByteBufAllocator.DEFAULT.directBuffer(BYTES);

        @Setup
        public void mix() {
            NettyTuning.verify();
            var half = new byte[BYTES / 2];
            var pool = ByteBufAllocator.DEFAULT;
            ByteBuf heap = pool.heapBuffer(BYTES);
            ByteBuf composite = pool.compositeBuffer()
                    .addComponents(
                            true,
                            pool.directBuffer().writeBytes(half),
                            pool.directBuffer().writeBytes(half));
            mixProfiles(List.of(measured, heap, composite));
            heap.release();
            composite.release();
        }

        @TearDown
        public void release() {
            measured.release();
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        long primitives(ByteBuf buffer, int seed) {
            buffer.readerIndex(0).writerIndex(0);
            for (int i = seed; i < seed + GROUPS; i++) {
                buffer.writeLong(i).writeInt(i).writeShort(i).writeByte(i);
            }
            long sum = 0;
            for (int i = 0; i < GROUPS; i++) {
                sum += buffer.readLong() + buffer.readInt() + buffer.readShort() + buffer.readByte();
            }
            return sum;
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        void bulk(ByteBuf buffer) {
            buffer.readerIndex(0).writerIndex(0).writeBytes(source).readBytes(target);
        }
    }
}
