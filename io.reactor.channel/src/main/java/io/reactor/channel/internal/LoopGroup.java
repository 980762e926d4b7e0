package io.reactor.channel.internal;

import io.reactor.base.internal.ExecutorGroup;
import io.reactor.base.internal.Logs;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** Event loops on one transport and one allocator. */
public final class LoopGroup extends ExecutorGroup<ChannelLoop> implements EventLoopGroup {
    private LoopGroup(List<ChannelLoop> loops) {
        super(loops);
    }

    public static EventLoopGroup start(
            int threads,
            ThreadFactory threadFactory,
            Transport transport,
            BufferAllocator allocator,
            int ioPercent,
            boolean busyPoll,
            Duration blockedLoopWarning) {
        TransportChoice choice = TransportChoice.open(transport, threads);
        var loops = new ArrayList<ChannelLoop>();
        for (Driver driver : choice.drivers()) {
            loops.add(new ChannelLoop(driver, choice.transport(), choice.reason(), allocator, ioPercent, busyPoll));
        }
        var group = new LoopGroup(loops);
        group.start(threadFactory);
        if (blockedLoopWarning.isPositive()) {
            Watchdog.start(group, blockedLoopWarning);
        }
        // Later the process may be out of descriptors, which is just when there is something to log.
        Logs.findProvider();
        return group;
    }

    @Override
    public Transport transport() {
        return executors().getFirst().transport();
    }

    @Override
    public String transportReason() {
        return executors().getFirst().transportReason();
    }

    @Override
    public BufferAllocator allocator() {
        return executors().getFirst().allocator();
    }

    @Override
    public String toString() {
        return "EventLoopGroup[" + executors().size() + " on " + transport() + "]";
    }
}
