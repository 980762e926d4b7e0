package io.reactor.base.internal;

import io.reactor.base.ScheduledFuture;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A task with a future: submitted, delayed or periodic.
 *
 * @param <V> the type of the result
 */
final class ScheduledTask<V extends @Nullable Object> extends DefaultPromise<V> implements ScheduledFuture<V> {
    private static final long MIN_COARSE_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final SerialExecutor executor;
    private final Callable<V> task;
    // Zero for one run, positive for a fixed rate, negative for a fixed delay.
    private final long periodNanos;
    private final Timer timer = new Timer() {
        @Override
        protected void expire() {
            if (setBefore == null) {
                run();
                return;
            }
            long trueDeadlineNanos = deadlineNanos();
            setBefore = null;
            arm(trueDeadlineNanos);
        }

        @Override
        protected void abandon() {
            cancel(false);
        }
    };

    // Reading the clock costs as much as all the rest, so a loop's long timers count from the end of the turn that set
    // them. Until that is known they are filed under its start, and they move when that time comes.
    private @Nullable TurnEnd setBefore;
    private long delayNanos;

    ScheduledTask(SerialExecutor executor, Callable<V> task, long periodNanos) {
        super(executor);
        this.executor = executor;
        this.task = Objects.requireNonNull(task, "task");
        this.periodNanos = periodNanos;
    }

    ScheduledTask<V> submit() {
        executor.execute(this::run);
        return this;
    }

    ScheduledTask<V> schedule(long delayNanos) {
        boolean direct = executor.inEventLoop() && !executor.isShutdown();
        this.delayNanos = delayNanos;
        setBefore = (direct && delayNanos >= MIN_COARSE_DELAY_NANOS) ? executor.endOfShortTurn() : null;
        timer.deadlineNanos =
                Nanos.after(setBefore != null ? executor.turnStartNanos() : executor.nowNanos(), delayNanos);
        if (direct) {
            executor.timers().add(timer, timer.deadlineNanos);
        } else {
            executor.execute(() -> arm(timer.deadlineNanos));
        }
        return this;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!super.cancel(false)) {
            return false;
        }
        if (executor.inEventLoop()) {
            executor.timers().remove(timer);
        } else {
            executor.offer(() -> executor.timers().remove(timer));
        }
        return true;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(deadlineNanos() - executor.nowNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        if (other == this) {
            return 0;
        }
        return other instanceof ScheduledTask<?> scheduled
                ? Long.compare(deadlineNanos(), scheduled.deadlineNanos())
                : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    private long deadlineNanos() {
        TurnEnd end = setBefore;
        if (end == null) {
            return timer.deadlineNanos;
        }
        return Nanos.after(end.nanos == TurnEnd.NOT_YET ? executor.nowNanos() : end.nanos, delayNanos);
    }

    private void arm(long deadlineNanos) {
        if (!isDone()) {
            executor.timers().add(timer, deadlineNanos);
        }
    }

    private void run() {
        if (executor.isHalted()) {
            cancel(false);
        }
        if (isDone()) {
            return;
        }
        try {
            V result = task.call();
            if (periodNanos == 0) {
                trySuccess(result);
            } else if (executor.isShutdown()) {
                cancel(false);
            } else if (periodNanos > 0) {
                arm(Nanos.after(timer.deadlineNanos, periodNanos));
            } else {
                arm(Nanos.after(executor.nowNanos(), -periodNanos));
            }
        } catch (Throwable e) {
            if (periodNanos != 0) {
                // Nobody waits for a periodic task, so its end would go unnoticed.
                Logs.of(ScheduledTask.class).warn("A periodic task failed and will not run again", e);
            }
            tryFailure(e);
        }
    }
}
