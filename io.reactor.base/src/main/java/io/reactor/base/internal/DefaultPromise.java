package io.reactor.base.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of futures.
 *
 * @param <V> the type of the result
 */
public class DefaultPromise<V extends @Nullable Object> implements Promise<V> {
    private static final VarHandle STATE =
            Handles.field(MethodHandles.lookup(), DefaultPromise.class, "state", Object.class);
    private static final Outcome CANCELLED = new Outcome(null, null);

    private final @Nullable SerialExecutor executor;

    // Null or the newest Watcher while pending, then the Outcome.
    private volatile @Nullable Object state;

    public DefaultPromise(@Nullable SerialExecutor executor) {
        this.executor = executor;
    }

    /** For operations that cannot be taken back, and for futures that many callers share. */
    public static <V extends @Nullable Object> Promise<V> uncancellable(@Nullable SerialExecutor executor) {
        return new DefaultPromise<V>(executor) {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                return false;
            }
        };
    }

    @Override
    public final boolean trySuccess(V value) {
        return complete(new Outcome(value, null));
    }

    @Override
    public final boolean tryFailure(Throwable cause) {
        return complete(new Outcome(null, Objects.requireNonNull(cause, "cause")));
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return complete(CANCELLED);
    }

    @Override
    public final boolean isDone() {
        return state instanceof Outcome;
    }

    @Override
    public final boolean isCancelled() {
        return state == CANCELLED;
    }

    @Override
    public final boolean isSuccess() {
        return state instanceof Outcome outcome && outcome != CANCELLED && outcome.cause == null;
    }

    @Override
    public final @Nullable Throwable cause() {
        if (state instanceof Outcome outcome) {
            return outcome == CANCELLED ? new CancellationException() : outcome.cause;
        }
        return null;
    }

    @Override
    public final Future<V> addListener(Consumer<? super Future<V>> listener) {
        Objects.requireNonNull(listener, "listener");
        var watcher = new Watcher(() -> listener.accept(this));
        if (!push(watcher)) {
            notifyListeners(watcher);
        }
        return this;
    }

    @Override
    public final V await() throws InterruptedException {
        waitUntilDone(Nanos.FOREVER);
        return result(CompletionException::new);
    }

    @Override
    public final V await(Duration timeout) throws InterruptedException, TimeoutException {
        waitOrTimeOut(Nanos.of(timeout));
        return result(CompletionException::new);
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        waitUntilDone(Nanos.FOREVER);
        return result(ExecutionException::new);
    }

    @Override
    public final V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        waitOrTimeOut(unit.toNanos(timeout));
        return result(ExecutionException::new);
    }

    @Override
    public final CompletionStage<V> toCompletionStage() {
        return GuardedStage.following(this);
    }

    @Override
    public String toString() {
        return "Future[" + (isSuccess() ? "succeeded" : isDone() ? cause() : "pending") + "]";
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The value came from trySuccess, so it is null only if V allows that.
    private <X extends Exception> V result(Function<Throwable, X> wrapper) throws X {
        Outcome outcome = (Outcome) state;
        if (outcome == CANCELLED) {
            throw new CancellationException();
        }
        if (outcome.cause != null) {
            throw wrapper.apply(outcome.cause);
        }
        return (V) outcome.value;
    }

    private void waitOrTimeOut(long timeoutNanos) throws InterruptedException, TimeoutException {
        if (!waitUntilDone(timeoutNanos)) {
            throw new TimeoutException("Not done after " + Duration.ofNanos(timeoutNanos));
        }
    }

    final boolean waitUntilDone(long timeoutNanos) throws InterruptedException {
        if (isDone()) {
            return true;
        }
        checkMayWait();
        CountDownLatch done = sharedLatch();
        try {
            return done == null || done.await(timeoutNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            waitInterrupted();
            throw e;
        }
    }

    /** Called on a thread that is about to leave a wait by an interrupt, and so without the result. */
    protected void waitInterrupted() {}

    void checkMayWait() {
        SerialExecutor.checkMayWaitFor(executor);
    }

    /** All waiters share a latch, so that repeated timeouts do not pile up. Returns null if the promise is done. */
    private @Nullable CountDownLatch sharedLatch() {
        for (var seen = state instanceof Watcher newest ? newest : null; seen != null; seen = seen.older) {
            if (seen.latch != null) {
                return seen.latch;
            }
        }
        var watcher = new Watcher(new CountDownLatch(1));
        return push(watcher) ? watcher.latch : null;
    }

    private boolean push(Watcher watcher) {
        while (true) {
            Object seen = state;
            if (seen instanceof Outcome) {
                watcher.older = null;
                return false;
            }
            watcher.older = (Watcher) seen;
            if (STATE.compareAndSet(this, seen, (Object) watcher)) {
                return true;
            }
        }
    }

    private boolean complete(Outcome outcome) {
        while (true) {
            Object seen = state;
            if (seen instanceof Outcome) {
                return false;
            }
            if (STATE.compareAndSet(this, seen, (Object) outcome)) {
                if (seen != null) {
                    notifyListeners((Watcher) seen);
                }
                return true;
            }
        }
    }

    private void notifyListeners(Watcher newest) {
        var listeners = new ArrayDeque<Runnable>(2);
        for (Watcher watcher = newest; watcher != null; watcher = watcher.older) {
            if (watcher.latch != null) {
                watcher.latch.countDown();
            } else if (watcher.listener != null) {
                listeners.addFirst(watcher.listener);
            }
        }
        if (listeners.isEmpty()) {
            return;
        }
        Runnable task = () -> listeners.forEach(DefaultPromise::runListener);
        if (executor == null || executor.inEventLoop() || !executor.offer(task)) {
            Trampoline.run(task);
        }
    }

    private static void runListener(Runnable listener) {
        try {
            listener.run();
        } catch (Throwable e) {
            Logs.of(DefaultPromise.class).warn("A future's listener failed", e);
        }
    }

    private static final class Outcome {
        final @Nullable Object value;
        final @Nullable Throwable cause;

        Outcome(@Nullable Object value, @Nullable Throwable cause) {
            this.value = value;
            this.cause = cause;
        }
    }

    /** A listener, or the latch of waiting threads. */
    private static final class Watcher {
        final @Nullable Runnable listener;
        final @Nullable CountDownLatch latch;

        @Nullable
        Watcher older;

        Watcher(Runnable listener) {
            this.listener = listener;
            this.latch = null;
        }

        Watcher(CountDownLatch latch) {
            this.listener = null;
            this.latch = latch;
        }
    }
}
