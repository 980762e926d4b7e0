package io.reactor.channel.internal;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** While output waits on the socket or a close lingers, checks that bytes still reach the peer. */
final class ProgressWatch extends Timer {
    private static final long MAX_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final DefaultChannel channel;
    private long deliveredBytes;
    private long movedAtNanos;
    private long lingerEndNanos = Nanos.FOREVER;

    ProgressWatch(DefaultChannel channel) {
        this.channel = channel;
    }

    /** Starts counting time from now. */
    void start() {
        movedAtNanos = channel.loop.nowNanos();
        checkAgainLater();
    }

    void startClosing() {
        long endNanos = Nanos.after(channel.loop.nowNanos(), Nanos.of(channel.option(ChannelOption.SO_LINGER)));
        lingerEndNanos = Math.min(lingerEndNanos, endNanos);
        start();
    }

    @Override
    protected void expire() {
        Endpoint endpoint = channel.lifecycle.connection();
        if (endpoint == null || !isNeeded()) {
            return;
        }
        long unacknowledged = endpoint.probe();
        if (!isNeeded()) {
            return;
        }
        long delivered = channel.output.queue.sentTotal() - Math.max(unacknowledged, 0);
        if (delivered != deliveredBytes) {
            deliveredBytes = delivered;
            movedAtNanos = channel.loop.nowNanos();
            channel.output.noteProgress();
        }
        boolean timedOut = channel.loop.nowNanos() - movedAtNanos >= Nanos.of(channel.option(timeout()));
        boolean lingering = channel.output.hasEnded();
        if (channel.loop.nowNanos() >= lingerEndNanos) {
            channel.lifecycle.finish(null, !lingering || unacknowledged > 0);
        } else if (lingering && (timedOut || (!channel.input.takeDiscardedRecently() && unacknowledged == 0))) {
            channel.lifecycle.finish(null, false);
        } else if (timedOut) {
            channel.lifecycle.abort(new SocketTimeoutException("Queued output did not move for "
                    + channel.option(timeout()).toMillis() + " ms (" + timeout() + ")"));
        } else {
            checkAgainLater();
        }
    }

    private boolean isNeeded() {
        return channel.output.isSending() || isClosing();
    }

    private boolean isClosing() {
        return channel.lifecycle.isClosing() || channel.output.spools.stream().anyMatch(TransferSpool::holdsClose);
    }

    private ChannelOption<Duration> timeout() {
        return isClosing() ? ChannelOption.CLOSE_TIMEOUT : ChannelOption.WRITE_STALL_TIMEOUT;
    }

    private void checkAgainLater() {
        long intervalNanos = Math.clamp(Nanos.of(channel.option(timeout())) / 4, 1, MAX_INTERVAL_NANOS);
        channel.loop.timers().add(this, Math.min(channel.loop.nowNanos() + intervalNanos, lingerEndNanos));
    }
}
