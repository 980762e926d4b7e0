package io.reactor.channel.internal;

import io.reactor.base.internal.Nanos;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;

/** A loop with no thread and no clock of its own: a test turns it, and tells it the time. */
public final class ManualLoop extends ChannelLoop {
    private static final int MAX_TURNS = 1000;

    private long nowNanos;

    public ManualLoop(Driver driver, BufferAllocator allocator) {
        super(driver, Transport.NIO, "an embedded loop does no I/O", allocator, 50, false);
        adoptCurrentThread();
    }

    /** Starts a channel on a back end that carries messages. */
    public Channel open(Endpoint endpoint, ChannelSpec spec, Unhandled unhandled) {
        var channel = new DefaultChannel(this, spec, null, unhandled);
        channel.lifecycle.adopt(endpoint);
        channel.lifecycle.start(spec);
        return channel;
    }

    @Override
    public long nowNanos() {
        return nowNanos;
    }

    public void runUntilIdle() {
        adoptCurrentThread();
        for (int turns = 0; hasWork() || timers().nextDeadlineNanos() <= nowNanos; turns++) {
            if (turns == MAX_TURNS) {
                throw new IllegalStateException(
                        "Still busy after " + MAX_TURNS + " turns: a task keeps resubmitting itself");
            }
            turn(false);
        }
    }

    /** Stops at each timer on the way, so that each sees its own time. */
    public void advance(long nanos) {
        long targetNanos = Math.min(Nanos.after(nowNanos, nanos), Nanos.FOREVER - 1);
        runUntilIdle();
        while (nowNanos < targetNanos) {
            nowNanos = Math.min(timers().nextDeadlineNanos(), targetNanos);
            runUntilIdle();
        }
    }

    public void stop() {
        if (!isTerminated()) {
            runUntilIdle();
            closeGracefully();
            runUntilIdle();
            abortAll();
            runUntilIdle();
            terminate();
        }
    }
}
