package io.reactor.http.internal.http2;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.base.internal.Timer;
import io.reactor.http.HttpException;
import io.reactor.http.internal.Http2Error;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the time for a connection and all its streams, with one timer. It looks at least once in the shortest timeout,
 * so a wait that begins needs only to note when.
 */
final class Http2Clock extends Timer {
    private final Http2Connection connection;
    private final SerialExecutor loop;
    private final long headTimeoutNanos;
    private final long idleTimeoutNanos;
    private long activeNanos;
    private long nowNanos;
    private long nextNanos;
    private boolean stopped;

    Http2Clock(Http2Connection connection) {
        this.connection = connection;
        loop = connection.loop;
        headTimeoutNanos = Nanos.of(connection.limits.headTimeout());
        idleTimeoutNanos = Nanos.of(connection.limits.idleTimeout());
    }

    void start() {
        if (!isPending() && !stopped) {
            activeNanos = loop.nowNanos();
            loop.timers().add(this, Nanos.after(activeNanos, Math.min(headTimeoutNanos, idleTimeoutNanos)));
        }
    }

    void stop() {
        stopped = true;
        loop.timers().remove(this);
    }

    void noteActivity() {
        activeNanos = loop.turnStartNanos();
    }

    @Override
    protected void expire() {
        nowNanos = loop.nowNanos();
        nextNanos = Nanos.after(nowNanos, Math.min(headTimeoutNanos, idleTimeoutNanos));
        if (connection.ctx.isReadPaused()) {
            noteActivity();
            connection.streams.toList().forEach(Http2Stream::noteProgress);
        } else if (hasPassed(connection.reader.blockStartNanos(), headTimeoutNanos)) {
            connection.fail(Http2Error.excess("A header block took more than " + text(headTimeoutNanos)));
        } else if (connection.hasStreams()) {
            connection.streams.toList().forEach(this::check);
        } else if (!connection.closesWhenIdle()) {
            return;
        } else if (hasPassed(activeNanos, idleTimeoutNanos)) {
            connection.ctx.channel().close();
        }
        if (!stopped) {
            loop.timers().add(this, nextNanos);
        }
    }

    private void check(Http2Stream stream) {
        boolean isServer = connection.isServer();
        long timeoutNanos = stream.hasHead || isServer ? idleTimeoutNanos : headTimeoutNanos;
        if ((isServer || stream.sender.ended) && hasPassed(stream.silentSinceNanos(), timeoutNanos)) {
            String what = stream.hasHead ? "The body stood still for " : "No response came within ";
            stream.noteProgress();
            stream.deliver(new HttpException(isServer ? 408 : 504, what + text(timeoutNanos)));
        }
    }

    /** If the time has not passed, it makes sure of another look when it has. */
    private boolean hasPassed(long sinceNanos, long timeoutNanos) {
        long dueNanos = sinceNanos == Nanos.FOREVER ? Nanos.FOREVER : Nanos.after(sinceNanos, timeoutNanos);
        if (dueNanos > nowNanos) {
            nextNanos = Math.min(nextNanos, dueNanos);
        }
        return dueNanos <= nowNanos;
    }

    private static String text(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos) + " ms";
    }
}
