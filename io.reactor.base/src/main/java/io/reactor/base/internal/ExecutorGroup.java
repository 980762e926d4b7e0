package io.reactor.base.internal;

import io.reactor.base.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Serial executors that are chosen in turn and shut down together.
 *
 * @param <E> the type of the members
 */
public class ExecutorGroup<E extends SerialExecutor> extends ExecutorBase {
    private final List<E> members;
    private final AtomicLong choices = new AtomicLong();

    public ExecutorGroup(List<E> members) {
        this.members = List.copyOf(members);
    }

    public static int defaultSize() {
        return Runtime.getRuntime().availableProcessors();
    }

    public static int checkSize(int threads) {
        if (threads < 1) {
            throw new IllegalArgumentException("A group needs at least one thread: " + threads);
        }
        return threads;
    }

    /** Starts every member, or else leaves none running. */
    public final void start(ThreadFactory factory) {
        var running = new AtomicInteger(members.size());
        for (E member : members) {
            member.terminationFuture().addListener(_ -> {
                if (running.decrementAndGet() == 0) {
                    terminated.trySuccess(true);
                }
            });
        }
        int started = 0;
        try {
            for (; started < members.size(); started++) {
                members.get(started).start(factory);
            }
        } finally {
            if (started < members.size()) {
                members.subList(0, started).forEach(SerialExecutor::halt);
                members.subList(started, members.size()).forEach(SerialExecutor::terminate);
            }
        }
    }

    @Override
    public final E next() {
        return members.get(Math.floorMod(choices.getAndIncrement(), members.size()));
    }

    @Override
    public final List<E> executors() {
        return members;
    }

    @Override
    public final void execute(Runnable task) {
        next().execute(task);
    }

    @Override
    public final Future<?> shutdownGracefully(Duration deadline) {
        members.forEach(member -> member.shutdownGracefully(deadline));
        return terminated;
    }

    @Override
    public final boolean isShutdown() {
        return members.stream().allMatch(SerialExecutor::isShutdown);
    }
}
