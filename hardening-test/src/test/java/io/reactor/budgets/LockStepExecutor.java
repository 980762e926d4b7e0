package io.reactor.budgets;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs each task on another thread and waits for it, so that how work falls into batches does not depend on timing. */
final class LockStepExecutor implements Executor, AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name(Allocations.WATCHED).factory());

    @Override
    public void execute(Runnable task) {
        CompletableFuture.runAsync(task, thread).join();
    }

    @Override
    public void close() {
        thread.close();
    }
}
