package io.reactor.channel;

import io.reactor.base.EventExecutor;

/**
 * One thread that serves many channels, in turns: wait, I/O, timers, tasks, tail tasks, flush. Nothing that runs on it
 * may block. It is also a group of one, so a bootstrap made with it puts its channels on this loop.
 */
public interface EventLoop extends EventExecutor, EventLoopGroup {
    /** Runs the task once, at the end of the current turn's tasks and before its flush. Callable from any thread. */
    void executeAtTail(Runnable task);
}
