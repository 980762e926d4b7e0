package io.reactor.benchmarks.micro;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Allocates and releases a pooled native buffer. It escapes in between, as one that enters a pipeline does. */
public class Allocation {
    private static final int SMALL_BYTES = 256;
    private static final int LARGE_BYTES = 64 << 10;

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void smallReactor(Loop.Reactor loop, ReactorPool pool, Blackhole sink)
            throws InterruptedException, ExecutionException {
        loop.repeat(() -> pool.cycle(SMALL_BYTES, sink));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void smallNetty(Loop.Netty loop, NettyPool pool, Blackhole sink)
            throws InterruptedException, ExecutionException {
        loop.repeat(() -> pool.cycle(SMALL_BYTES, sink));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void largeReactor(Loop.Reactor loop, ReactorPool pool, Blackhole sink)
            throws InterruptedException, ExecutionException {
        loop.repeat(() -> pool.cycle(LARGE_BYTES, sink));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void largeNetty(Loop.Netty loop, NettyPool pool, Blackhole sink)
            throws InterruptedException, ExecutionException {
        loop.repeat(() -> pool.cycle(LARGE_BYTES, sink));
    }

    @Benchmark
    public void offLoopReactor(ReactorPool pool, Blackhole sink) {
        pool.cycle(SMALL_BYTES, sink);
    }

    @Benchmark
    public void offLoopNetty(NettyPool pool, Blackhole sink) {
        pool.cycle(SMALL_BYTES, sink);
    }

    @State(Scope.Benchmark)
    public static class ReactorPool {
        private final BufferAllocator allocator = BufferAllocator.shared();

        void cycle(int bytes, Blackhole sink) {
            Buffer buffer = allocator.allocate(bytes);
            sink.consume(buffer);
            buffer.release();
        }
    }

    @State(Scope.Benchmark)
    public static class NettyPool {
        private final ByteBufAllocator allocator = ByteBufAllocator.DEFAULT;

        @Setup
        public void verify() {
            NettyTuning.verify();
        }

        void cycle(int bytes, Blackhole sink) {
            ByteBuf buffer = allocator.directBuffer(bytes);
            sink.consume(buffer);
            buffer.release();
        }
    }
}
