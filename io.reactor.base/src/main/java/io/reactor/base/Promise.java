package io.reactor.base;

import io.reactor.base.internal.DefaultPromise;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A future and the means to complete it. The first completion or cancellation wins.
 *
 * @param <V> the type of the result
 * @see EventExecutor#newPromise()
 */
public interface Promise<V extends @Nullable Object> extends Future<V> {
    /** Returns a promise without an executor: its listeners run on the thread that completes it. */
    static <V extends @Nullable Object> Promise<V> create() {
        return new DefaultPromise<V>(null);
    }

    /** Succeeds with the value. Returns false, and changes nothing, if the promise was already done. */
    boolean trySuccess(V value);

    /** Fails with the cause. Returns false, and changes nothing, if the promise was already done. */
    boolean tryFailure(Throwable cause);

    /** Completes this promise as the stage does: with its value, its failure or its cancellation. */
    default Promise<V> completeWith(CompletionStage<? extends V> stage) {
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                trySuccess(value);
            } else {
                Throwable wrapped = failure instanceof CompletionException ? failure.getCause() : null;
                Throwable cause = wrapped == null ? failure : wrapped;
                if (!(cause instanceof CancellationException && cancel(false))) {
                    tryFailure(cause);
                }
            }
        });
        return this;
    }
}
