package io.reactor.benchmarks.micro;

import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Sets and cancels a timer on its loop. Timers are due at random in one to two hours, or within a second. */
@State(Scope.Benchmark)
public class Timers {
    private static final int CROWD = 1_000_000;
    private static final long HOUR_MILLIS = TimeUnit.HOURS.toMillis(1);

    private final long[] delaysMillis =
            new SplittableRandom(1).longs(1024, HOUR_MILLIS, 2 * HOUR_MILLIS).toArray();
    private final long[] shortDelaysMillis =
            new SplittableRandom(1).longs(1024, 100, 900).toArray();
    private int next;
    private boolean crowded;

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void aloneReactor(Loop.Reactor loop) throws InterruptedException, ExecutionException {
        setAndCancel(loop, delaysMillis);
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void aloneNetty(Loop.Netty loop) throws InterruptedException, ExecutionException {
        setAndCancel(loop, delaysMillis);
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void crowdedReactor(Loop.Reactor loop) throws InterruptedException, ExecutionException {
        crowdOnce(loop);
        setAndCancel(loop, delaysMillis);
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void crowdedNetty(Loop.Netty loop) throws InterruptedException, ExecutionException {
        crowdOnce(loop);
        setAndCancel(loop, delaysMillis);
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void briefReactor(Loop.Reactor loop) throws InterruptedException, ExecutionException {
        setAndCancel(loop, shortDelaysMillis);
    }

    @Benchmark
    @OperationsPerInvocation(Loop.BATCH)
    public void briefNetty(Loop.Netty loop) throws InterruptedException, ExecutionException {
        setAndCancel(loop, shortDelaysMillis);
    }

    /** Does its work in the first invocation, which is always part of the warm-up. */
    private void crowdOnce(Loop loop) throws InterruptedException, ExecutionException {
        if (!crowded) {
            crowded = true;
            loop.run(() -> new SplittableRandom(2)
                    .longs(CROWD, HOUR_MILLIS, 2 * HOUR_MILLIS)
                    .forEach(delayMillis -> set(loop, delayMillis)));
        }
    }

    private void setAndCancel(Loop loop, long[] delaysMillis) throws InterruptedException, ExecutionException {
        loop.repeat(() -> {
            if (!set(loop, delaysMillis[next++ & (delaysMillis.length - 1)]).cancel(false)) {
                throw new IllegalStateException("A pending timer could not be cancelled");
            }
        });
    }

    private static Future<?> set(Loop loop, long delayMillis) {
        return loop.executor().schedule(() -> {}, delayMillis, TimeUnit.MILLISECONDS);
    }
}
