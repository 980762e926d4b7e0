package io.reactor.base;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The result of an operation that may not have finished yet. Safe to use from any thread.
 *
 * <p>Waiting for an unfinished future, by any method, throws {@link IllegalStateException} on an event loop and on the
 * thread of the executor that the future belongs to, because the wait might never end. Add a listener there.
 *
 * @param <V> the type of the result
 */
public interface Future<V extends @Nullable Object> extends java.util.concurrent.Future<V> {
    /** Returns whether the operation has finished and succeeded. */
    boolean isSuccess();

    /** Returns why the operation failed or was cancelled, or null if it succeeded or has not finished. */
    @Nullable
    Throwable cause();

    /**
     * Runs the listener once when this future is done, on the future's executor. If there is none, or it has ended, the
     * listener runs on the thread that completes the future or adds the listener. Listeners added before completion run
     * in that order. What a listener throws is logged.
     */
    Future<V> addListener(Consumer<? super Future<V>> listener);

    /**
     * Waits for the result.
     *
     * @throws CompletionException with the cause, if the operation failed
     * @throws CancellationException if it was cancelled
     */
    V await() throws InterruptedException;

    /** As {@link #await()}, for a limited time. The operation goes on after a timeout. */
    V await(Duration timeout) throws InterruptedException, TimeoutException;

    /** Returns a stage that completes as this future does. Cancelling its {@code CompletableFuture} cancels this. */
    CompletionStage<V> toCompletionStage();
}
