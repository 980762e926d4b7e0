package io.reactor.base.internal;

import io.reactor.base.EventExecutorGroup;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A serial executor without I/O. */
public final class ParkingExecutor extends SerialExecutor {
    // Not the thread's own permit, which a task that blocks could use up.
    private final Semaphore wakeUps = new Semaphore(0);

    private ParkingExecutor() {
        super(50);
    }

    public static EventExecutorGroup startGroup(int threads, ThreadFactory factory) {
        var group = new ExecutorGroup<>(Stream.generate(ParkingExecutor::new)
                .limit(ExecutorGroup.checkSize(threads))
                .toList());
        group.start(factory);
        return group;
    }

    @Override
    protected void await(long timeoutNanos) {
        try {
            if (timeoutNanos > 0 && wakeUps.tryAcquire(timeoutNanos, TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException e) {
            // An interrupt only ends the wait; shutdown has a flag of its own.
        }
    }

    @Override
    protected void wakeUp() {
        wakeUps.release();
    }
}
