package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Nanos;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Logs, once, each turn of a group's loops that takes too long, with the stack that shows why. */
final class Watchdog {
    private final LoopGroup group;
    private final long limitNanos;
    private final long[] turnsSeen;
    private final long[] turnsReported;

    private Watchdog(LoopGroup group, long limitNanos) {
        this.group = group;
        this.limitNanos = limitNanos;
        turnsSeen = new long[group.executors().size()];
        turnsReported = new long[turnsSeen.length];
    }

    static void start(LoopGroup group, Duration limit) {
        var thread = new Thread(null, new Watchdog(group, Nanos.of(limit))::watch, "reactor-watchdog", 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    private void watch() {
        try {
            while (!group.awaitTermination(nanosUntilNextLook(), TimeUnit.NANOSECONDS)) {
                for (int i = 0; i < turnsSeen.length; i++) {
                    check(i);
                }
            }
        } catch (InterruptedException e) {
            Logs.of(Watchdog.class).debug("No longer watching {}: interrupted", group);
        }
    }

    /** Looks again just as a turn that was seen reaches the limit, or one that is only a little longer would be missed. */
    private long nanosUntilNextLook() {
        long waitNanos = limitNanos / 2;
        for (int i = 0; i < turnsSeen.length; i++) {
            if (turnsSeen[i] >= 0 && turnsSeen[i] != turnsReported[i]) {
                waitNanos = Math.min(waitNanos, limitNanos - (Nanos.now() - turnsSeen[i]));
            }
        }
        // Time for a loop to move on, if it was the whole JVM that stood still.
        return Math.max(waitNanos, Math.max(limitNanos / 10, 1_000_000));
    }

    private void check(int index) {
        ChannelLoop loop = group.executors().get(index);
        long turn = loop.meter.turnUnderWay();
        long blockedNanos = Nanos.now() - turn;
        // It must be seen twice, because a pause of the whole JVM is not the loop's doing.
        if (turn >= 0 && turn == turnsSeen[index] && turn != turnsReported[index] && blockedNanos >= limitNanos) {
            StackTraceElement[] stack = loop.stackTrace();
            if (loop.meter.turnUnderWay() == turn) {
                turnsReported[index] = turn;
                var where = new Throwable("The stack of " + loop);
                where.setStackTrace(stack);
                Logs.of(Watchdog.class)
                        .warn(
                                "{} has been blocked for {} ms in {}. Move slow work to ChannelHandler.onExecutor.",
                                loop,
                                TimeUnit.NANOSECONDS.toMillis(blockedNanos),
                                Culprit.in(stack),
                                where);
            }
        }
        turnsSeen[index] = turn;
    }
}
