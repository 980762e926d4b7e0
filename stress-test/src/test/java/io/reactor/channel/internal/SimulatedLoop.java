package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.SocketAddress;

/** The real loop, turned by hand on a clock of its own. It is in this package to make channels as the bootstraps do. */
public final class SimulatedLoop extends ChannelLoop {
    private static final VarHandle THREAD = threadField();

    private long nowNanos;
    private final long nanosPerReading;

    /** A clock that moves as it is read makes budgets run out, so that tasks spill into later turns. */
    public SimulatedLoop(Driver driver, BufferAllocator allocator, long nanosPerReading) {
        super(driver, Transport.NIO, "simulated", allocator, 50, false);
        this.nanosPerReading = nanosPerReading;
        adoptCurrentThread();
    }

    public static boolean isActingForAnotherThread(Channel channel) {
        ChannelInbox inbox = ((DefaultChannel) channel).inboxIfAny();
        return inbox != null && inbox.isDraining();
    }

    public void accept(Endpoint endpoint, ChannelSpec spec, Unhandled unhandled) {
        var channel = new DefaultChannel(this, spec, null, unhandled);
        channel.lifecycle.adopt(endpoint);
        channel.lifecycle.start(spec);
    }

    public Future<Channel> connect(SocketAddress remote, ChannelSpec spec, Unhandled unhandled) {
        var channel = new DefaultChannel(this, spec, null, unhandled);
        return channel.open(spec, promise -> channel.pipeline.tail.connect(remote, null, promise));
    }

    /** Has the loop take the caller for a stranger, so that a seed decides exactly where another thread cuts in. */
    public void asAnotherThread(Runnable action) {
        Object before = THREAD.getAndSet(this, (Thread) null);
        try {
            action.run();
        } finally {
            THREAD.set(this, before);
        }
    }

    /** Until the next turn, no thread is the loop's. */
    public void leaveThread() {
        THREAD.set(this, (Thread) null);
    }

    @Override
    public long nowNanos() {
        nowNanos += nanosPerReading;
        return nowNanos;
    }

    public void passTime(long nanos) {
        nowNanos += nanos;
    }

    public boolean wouldSleep() {
        return !hasWork() && timers().nextDeadlineNanos() > nowNanos;
    }

    public void turnOnce() {
        if (isTerminated()) {
            return;
        }
        adoptCurrentThread();
        if (isShutdown() && advanceShutdown()) {
            terminate();
        } else {
            turn(false);
        }
    }

    private static VarHandle threadField() {
        try {
            return MethodHandles.privateLookupIn(SerialExecutor.class, MethodHandles.lookup())
                    .findVarHandle(SerialExecutor.class, "thread", Thread.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot reach an executor's thread", e);
        }
    }
}
