package io.reactor.base;

import io.reactor.base.internal.ExecutorGroup;
import io.reactor.base.internal.ExecutorThread;
import io.reactor.base.internal.ParkingExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A fixed set of serial executors. Each submitted task goes to the {@linkplain #next() next} one. Safe to use from any
 * thread. Methods that wait throw {@link IllegalStateException} on the group's own threads and on event loops.
 * Cancelling the future of a submitted or scheduled task never interrupts it.
 */
public interface EventExecutorGroup extends ScheduledExecutorService {
    /** Starts one executor for each processor, on threads named {@code reactor-executor-G-N}. */
    static EventExecutorGroup create() {
        return create(ExecutorGroup.defaultSize());
    }

    /** Starts this many executors, on threads named {@code reactor-executor-G-N}. */
    static EventExecutorGroup create(int threads) {
        return create(threads, ExecutorThread.numberedFactory("reactor-executor"));
    }

    /** Starts this many executors, on threads named {@code name-N}. */
    static EventExecutorGroup create(int threads, String name) {
        return create(threads, ExecutorThread.factory(name));
    }

    /** Starts this many executors, on the caller's threads. */
    static EventExecutorGroup create(int threads, ThreadFactory factory) {
        return ParkingExecutor.startGroup(threads, factory);
    }

    /** Returns each executor in turn. */
    EventExecutor next();

    /** Returns all the executors, in a list that cannot be changed. */
    List<? extends EventExecutor> executors();

    /**
     * Begins to shut down, and returns {@link #terminationFuture()}. Tasks from other threads are rejected from now on,
     * and every task that was accepted still runs. Until the deadline, an executor also takes follow-up tasks from its
     * own thread. It ends as soon as it has nothing left to do; timers that are not due by then are cancelled.
     * Periodic tasks are not repeated.
     */
    Future<?> shutdownGracefully(Duration deadline);

    /** Returns the future that succeeds when every executor has finished its work. */
    Future<?> terminationFuture();

    /** Shuts down gracefully with a deadline of five seconds. */
    @Override
    void shutdown();

    /**
     * Shuts down with no deadline, interrupts the threads and cancels the futures of tasks that have not begun. Tasks
     * that were accepted by {@code execute} have no future to cancel and still run, interrupted, so the list is
     * always empty.
     */
    @Override
    List<Runnable> shutdownNow();

    /** Calls {@link #shutdown()} and waits for the threads to end. An interrupt turns it into {@link #shutdownNow()}. */
    @Override
    void close();

    @Override
    Future<?> submit(Runnable task);

    @Override
    <T extends @Nullable Object> Future<T> submit(Runnable task, T result);

    @Override
    <T extends @Nullable Object> Future<T> submit(Callable<T> task);

    @Override
    ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit);

    @Override
    <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit);

    @Override
    ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit);

    @Override
    ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit);
}
