package io.reactor.base.internal;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.Future;
import io.reactor.base.ScheduledFuture;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The parts of {@link ScheduledExecutorService} that a serial executor and a group of them have in common. */
public abstract class ExecutorBase extends AbstractExecutorService implements EventExecutorGroup {
    private static final Duration DEFAULT_SHUTDOWN_DEADLINE = Duration.ofSeconds(5);

    /** Nobody can cancel it, and none of the threads that have yet to end can wait for it. */
    final DefaultPromise<Boolean> terminated = new DefaultPromise<Boolean>(null) {
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return false;
        }

        @Override
        void checkMayWait() {
            ExecutorBase.this.checkMayWait();
        }
    };

    ExecutorBase() {}

    @Override
    public abstract SerialExecutor next();

    @Override
    public abstract List<? extends SerialExecutor> executors();

    @Override
    public final Future<?> submit(Runnable task) {
        return submit(Executors.callable(task));
    }

    @Override
    public final <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submit(Executors.<T>callable(task, result));
    }

    @Override
    public final <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return new ScheduledTask<T>(next(), task, 0).submit();
    }

    @Override
    public final ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public final <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return new ScheduledTask<V>(next(), task, 0).schedule(unit.toNanos(delay));
    }

    @Override
    public final ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return repeat(task, unit.toNanos(initialDelay), positiveNanos(period, unit));
    }

    @Override
    public final ScheduledFuture<?> scheduleWithFixedDelay(
            Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return repeat(task, unit.toNanos(initialDelay), -positiveNanos(delay, unit));
    }

    @Override
    public final <T extends @Nullable Object> List<java.util.concurrent.Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks) throws InterruptedException {
        checkMayWait();
        return super.invokeAll(tasks);
    }

    @Override
    public final <T extends @Nullable Object> List<java.util.concurrent.Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        checkMayWait();
        return super.invokeAll(tasks, timeout, unit);
    }

    @Override
    public final <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        checkMayWait();
        return super.invokeAny(tasks);
    }

    @Override
    public final <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        checkMayWait();
        return super.invokeAny(tasks, timeout, unit);
    }

    @Override
    public final void shutdown() {
        shutdownGracefully(DEFAULT_SHUTDOWN_DEADLINE);
    }

    @Override
    public final List<Runnable> shutdownNow() {
        executors().forEach(SerialExecutor::halt);
        return List.of();
    }

    @Override
    public final Future<?> terminationFuture() {
        return terminated;
    }

    @Override
    public final boolean isTerminated() {
        return terminated.isDone();
    }

    @Override
    public final boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        checkMayWait();
        return terminated.waitUntilDone(unit.toNanos(timeout));
    }

    @Override
    public final void close() {
        checkMayWait();
        shutdown();
        boolean interrupted = false;
        for (SerialExecutor executor : executors()) {
            while (!executor.join()) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    final void checkMayWait() {
        executors().forEach(SerialExecutor::checkMayWaitFor);
    }

    private ScheduledFuture<?> repeat(Runnable task, long initialDelayNanos, long periodNanos) {
        return new ScheduledTask<>(next(), Executors.callable(task), periodNanos).schedule(initialDelayNanos);
    }

    private static long positiveNanos(long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("The period must be positive: " + period);
        }
        return unit.toNanos(period);
    }
}
