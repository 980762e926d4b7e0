package io.reactor.base.internal;

import io.reactor.base.Future;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link CompletableFuture} that, with all stages derived from it, refuses to block where a {@link Future} would.
 *
 * @param <V> the type of the result
 */
final class GuardedStage<V extends @Nullable Object> extends CompletableFuture<V> {
    private final DefaultPromise<?> origin;

    private GuardedStage(DefaultPromise<?> origin) {
        this.origin = origin;
    }

    static <V extends @Nullable Object> CompletionStage<V> following(DefaultPromise<V> future) {
        var stage = new GuardedStage<V>(future);
        if (future.isDone()) {
            stage.completeAs(future);
        } else {
            future.addListener(_ -> stage.completeAs(future));
            stage.whenComplete((_, _) -> {
                if (stage.isCancelled()) {
                    future.cancel(false);
                }
            });
        }
        return stage;
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        return new GuardedStage<U>(origin);
    }

    @Override
    public V join() {
        checkMayWait();
        return super.join();
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        checkMayWait();
        return super.get();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkMayWait();
        return super.get(timeout, unit);
    }

    private void completeAs(Future<V> done) {
        Throwable cause = done.cause();
        if (cause == null) {
            complete(done.resultNow());
        } else {
            completeExceptionally(cause);
        }
    }

    private void checkMayWait() {
        if (!isDone()) {
            origin.checkMayWait();
        }
    }
}
