package io.reactor.base;

import org.jspecify.annotations.Nullable;

/** One thread that runs tasks in the order they were submitted. It is also a group of one. */
public interface EventExecutor extends EventExecutorGroup {
    /** Returns whether the caller is on this executor's thread. */
    boolean inEventLoop();

    /** Returns a promise whose listeners run on this executor. */
    <V extends @Nullable Object> Promise<V> newPromise();
}
