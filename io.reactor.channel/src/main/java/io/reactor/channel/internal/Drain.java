package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Tells a connection's handlers to finish, and closes it at the deadline if they have not. */
final class Drain extends Timer {
    /** Handlers close a connection that looks idle, so a request that has arrived must be read before they are told. */
    private static final long READ_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** For the same reason a new connection gets time to send its first request. */
    private static final long FIRST_REQUEST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** What the close at the deadline gets, to send what is queued and linger. */
    private static final long CLOSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private enum Step {
        TELL,
        CLOSE,
        GIVE_UP
    }

    private final DefaultChannel channel;
    private final long deadlineNanos;
    private Step next = Step.TELL;

    private Drain(DefaultChannel channel, long deadlineNanos) {
        this.channel = channel;
        this.deadlineNanos = deadlineNanos;
    }

    static Future<Channel> of(DefaultChannel channel, Duration deadline) {
        if (deadline.isNegative()) {
            throw new IllegalArgumentException("The deadline cannot be negative: " + deadline);
        }
        long deadlineNanos = Nanos.after(channel.loop.nowNanos(), Nanos.of(deadline));
        Acceptor acceptor = channel.input.acceptor;
        if (acceptor != null) {
            return acceptor.drain(channel, deadlineNanos);
        }
        channel.onLoop(() -> begin(channel, deadlineNanos));
        return channel.closeFuture();
    }

    static void begin(DefaultChannel channel, long deadlineNanos) {
        if (channel.closeFuture().isDone()) {
            return;
        }
        long now = channel.loop.nowNanos();
        long tellNanos = channel.kind == ChannelKind.ACCEPTED
                ? Math.max(now + READ_NANOS, channel.lifecycle.activeSinceNanos + FIRST_REQUEST_NANOS)
                : now;
        var drain = new Drain(channel, deadlineNanos);
        channel.loop.timers().add(drain, Math.min(tellNanos, now + Math.max(deadlineNanos - now, 0) / 2));
        channel.closeFuture().addListener(_ -> channel.loop.timers().remove(drain));
    }

    @Override
    protected void expire() {
        switch (next) {
            case TELL -> {
                next = Step.CLOSE;
                channel.loop.timers().add(this, deadlineNanos);
                if (channel.isOpen()) {
                    channel.pipeline.fireUserEventTriggered(ChannelEvent.DRAIN);
                }
            }
            case CLOSE -> {
                next = Step.GIVE_UP;
                channel.loop.startTimer(this, CLOSE_NANOS);
                if (Relay.isStillRelayingTo(channel)) {
                    // An orderly end would make the stream that is cut here look whole.
                    channel.flush();
                    channel.abort();
                } else {
                    channel.close();
                }
            }
            case GIVE_UP -> channel.lifecycle.giveUp();
        }
    }
}
