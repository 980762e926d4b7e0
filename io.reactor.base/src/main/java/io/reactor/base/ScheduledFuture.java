package io.reactor.base;

import org.jspecify.annotations.Nullable;

/**
 * The future of a timer. It never fires early, and cancelling it frees its memory.
 *
 * @param <V> the type of the result
 */
public interface ScheduledFuture<V extends @Nullable Object>
        extends Future<V>, java.util.concurrent.ScheduledFuture<V> {}
