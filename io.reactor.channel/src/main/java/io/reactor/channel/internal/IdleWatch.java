package io.reactor.channel.internal;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;

/** Fires a channel's idle events and its read timeout. Traffic only notes the time; one timer looks at the notes. */
final class IdleWatch extends Timer {
    private final DefaultChannel channel;
    // For each kind, when it last fired or was last changed.
    private final long[] restartedNanos = new long[Kind.ALL.size()];
    private final long[] periodNanos = new long[Kind.ALL.size()];
    private long deliveredBytes;
    private long deliveredAtNanos;
    private boolean hadUnacknowledged;

    IdleWatch(DefaultChannel channel) {
        this.channel = channel;
    }

    static boolean isWanted(Options options) {
        return Kind.ALL.stream().anyMatch(kind -> !options.get(kind.option).isZero());
    }

    /** Takes up the channel's options. A time that has changed counts from now. */
    void configure() {
        for (Kind kind : Kind.ALL) {
            long period = Nanos.of(channel.option(kind.option));
            if (period != periodNanos[kind.index()]) {
                periodNanos[kind.index()] = period;
                restartedNanos[kind.index()] = channel.loop.nowNanos();
            }
        }
        schedule();
    }

    @Override
    protected void expire() {
        // Not the clock: if the loop was held up, input may have been waiting since it last looked.
        long lookedNanos = channel.loop.turnStartNanos();
        if (dueNanos(Kind.WRITE) <= lookedNanos || dueNanos(Kind.BOTH) <= lookedNanos) {
            probeOutput();
        }
        for (Kind kind : Kind.ALL) {
            if (channel.isActive() && dueNanos(kind) <= lookedNanos) {
                restartedNanos[kind.index()] = channel.loop.nowNanos();
                fire(kind);
            }
        }
        schedule();
    }

    private void fire(Kind kind) {
        boolean awaitsInput = channel.input.isReading() && !channel.input.hasPeerEnded();
        switch (kind) {
            case READ -> fireIf(awaitsInput, ChannelEvent.READ_IDLE);
            case WRITE -> fireIf(channel.output.isOpen(), ChannelEvent.WRITE_IDLE);
            case BOTH -> fireIf(channel.input.isReading(), ChannelEvent.ALL_IDLE);
            case TIMEOUT -> {
                if (awaitsInput) {
                    channel.lifecycle.abort(new SocketTimeoutException("Nothing arrived for "
                            + channel.option(kind.option).toMillis() + " ms (" + kind.option + ")"));
                }
            }
        }
    }

    private void fireIf(boolean applies, ChannelEvent event) {
        if (applies) {
            channel.pipeline.fireUserEventTriggered(event);
        }
    }

    /** A slow peer takes bytes from the system's buffer for a long time without any event. */
    private void probeOutput() {
        Endpoint endpoint = channel.lifecycle.connection();
        long unacknowledged = endpoint == null ? 0 : Math.max(endpoint.probe(), 0);
        long delivered = channel.output.queue.sentTotal() - unacknowledged;
        if (delivered != deliveredBytes && (unacknowledged > 0 || hadUnacknowledged)) {
            deliveredAtNanos = channel.loop.nowNanos();
        }
        deliveredBytes = delivered;
        hadUnacknowledged = unacknowledged > 0;
    }

    private long dueNanos(Kind kind) {
        long period = periodNanos[kind.index()];
        long received = kind == Kind.WRITE ? 0 : channel.input.lastReceiveNanos();
        long sent = kind == Kind.WRITE || kind == Kind.BOTH
                ? Math.max(channel.output.lastProgressNanos(), deliveredAtNanos)
                : 0;
        long since = Math.max(restartedNanos[kind.index()], Math.max(received, sent));
        return period == 0 ? Nanos.FOREVER : Nanos.after(since, period);
    }

    private void schedule() {
        long due = Kind.ALL.stream().mapToLong(this::dueNanos).min().orElseThrow();
        if (due == Nanos.FOREVER || !channel.isActive()) {
            channel.loop.timers().remove(this);
        } else {
            channel.loop.timers().add(this, Math.max(due, channel.loop.nowNanos() + 1));
        }
    }

    private enum Kind {
        READ(ChannelOption.READ_IDLE_TIME),
        WRITE(ChannelOption.WRITE_IDLE_TIME),
        BOTH(ChannelOption.ALL_IDLE_TIME),
        TIMEOUT(ChannelOption.READ_TIMEOUT);

        static final List<Kind> ALL = List.of(values());

        @SuppressWarnings("ImmutableEnumChecker") // An option never changes.
        final ChannelOption<Duration> option;

        Kind(ChannelOption<Duration> option) {
            this.option = option;
        }

        @SuppressWarnings("EnumOrdinal")
        int index() {
            return ordinal();
        }
    }
}
