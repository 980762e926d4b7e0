package io.reactor.base.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A unit of work that is its own queue node. It can be in one queue at a time. */
public abstract class Job {
    @Nullable
    Job next;

    protected Job() {}

    public static Job of(Runnable task) {
        Objects.requireNonNull(task, "task");
        return new Job() {
            @Override
            public void run() {
                task.run();
            }
        };
    }

    public abstract void run();
}
