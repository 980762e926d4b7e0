package io.reactor.benchmarks.micro;

import io.reactor.base.internal.FastThreadLocal;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** Reads a thread-local on its library's own thread. Each read is a real call, or the JIT would hoist it. */
public class ThreadLocals {
    private static final FastThreadLocal<Object> REACTOR = new FastThreadLocal<>(Object::new);
    private static final io.netty.util.concurrent.FastThreadLocal<Object> NETTY =
            new io.netty.util.concurrent.FastThreadLocal<>() {
                @Override
                protected Object initialValue() {
                    return new Object();
                }
            };

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void getReactor(Loop.Reactor loop, Blackhole sink) throws InterruptedException, ExecutionException {
        loop.repeat(() -> sink.consume(readReactor()));
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void getNetty(Loop.Netty loop, Blackhole sink) throws InterruptedException, ExecutionException {
        loop.repeat(() -> sink.consume(readNetty()));
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static Object readReactor() {
        return REACTOR.get();
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static Object readNetty() {
        return NETTY.get();
    }
}
