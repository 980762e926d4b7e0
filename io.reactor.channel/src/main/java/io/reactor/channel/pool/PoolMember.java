package io.reactor.channel.pool;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.EventLoop;
import io.reactor.channel.internal.ChannelLoop;
import io.reactor.channel.internal.DefaultChannel;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a pool: connecting, the set-up and the health checks. Each reports to a promise of the member's loop.
 * If that fails, or the pool cancels it, the connection is aborted.
 */
final class PoolMember {
    final ChannelLoop loop;

    private final PoolSettings settings;
    private final Consumer<PoolMember> onDue;
    private final long endOfLifeNanos;
    private final Timer eviction = Timer.of(this::reportIfDue);
    private final AtomicBoolean evictionSet = new AtomicBoolean();
    private volatile long evictionNanos;
    private volatile @Nullable DefaultChannel channel;
    private @Nullable Promise<Channel> latestStep;

    /** The callback runs on the loop, when the member has closed or may be {@linkplain #isDue due} for eviction. */
    PoolMember(PoolSettings settings, EventLoop loop, Consumer<PoolMember> onDue) {
        this.settings = settings;
        this.loop = (ChannelLoop) loop;
        this.onDue = onDue;
        endOfLifeNanos = Nanos.after(Nanos.now(), settings.maxLifetimeNanos());
    }

    DefaultChannel channel() {
        return Objects.requireNonNull(channel);
    }

    boolean isFit() {
        return channel().isIntact() && (endOfLifeNanos == Nanos.FOREVER || Nanos.now() < endOfLifeNanos);
    }

    /** Returns whether an idle member is to be evicted. */
    boolean isDue() {
        return !channel().isIntact() || Nanos.now() >= evictionNanos;
    }

    void connect(Promise<Channel> ready) {
        Future<Channel> connecting = settings.bootstrap().on(loop).connect(settings.remote());
        ready.addListener(_ -> connecting.cancel(false));
        connecting.addListener(result -> {
            Throwable cause = result.cause();
            if (cause != null) {
                ready.tryFailure(cause);
                return;
            }
            channel = (DefaultChannel) result.resultNow();
            prepare(settings.setUp(), settings.acquireTimeoutNanos(), ready);
            channel().closeFuture().addListener(_ -> closed());
        });
    }

    /** A check that gets no answer must leave the borrower time for another connection. */
    void check(Promise<Channel> ready) {
        prepare(settings.healthCheck(), settings.acquireTimeoutNanos() / 4, ready);
    }

    private void prepare(
            @Nullable Function<Channel, ? extends Future<?>> step, long timeoutNanos, Promise<Channel> ready) {
        ready.addListener(result -> {
            if (!result.isSuccess()) {
                channel().abort();
            }
        });
        channel().onLoop(ready, () -> {
            if (step == null || ready.isDone() || !channel().isIntact()) {
                settle(ready, null);
                return;
            }
            latestStep = ready;
            Timer timeout = Timer.of(() -> ready.tryFailure(new TimeoutException(
                    channel + " was not ready within " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms")));
            loop.startTimer(timeout, timeoutNanos);
            ready.addListener(_ -> channel().onLoop(() -> loop.timers().remove(timeout)));
            try {
                step.apply(channel()).addListener(result -> settle(ready, result.cause()));
            } catch (Throwable e) {
                ready.tryFailure(e);
            }
        });
    }

    /** Starts the idle time. One timer serves many loans: it is set only if none is pending, and looks again when it fires. */
    void becomeIdle() {
        evictionNanos = Math.min(Nanos.after(Nanos.now(), settings.maxIdleNanos()), endOfLifeNanos);
        if (!evictionSet.getAndSet(true)) {
            loop.offer(this::reportIfDue);
        }
    }

    private void reportIfDue() {
        evictionSet.set(false);
        if (isDue()) {
            onDue.accept(this);
        } else if (!evictionSet.getAndSet(true)) {
            loop.timers().add(eviction, evictionNanos);
        }
    }

    private void settle(Promise<Channel> ready, @Nullable Throwable failure) {
        if (failure != null) {
            ready.tryFailure(failure);
        } else if (channel().isIntact()) {
            ready.trySuccess(channel());
        } else {
            ready.tryFailure(Objects.requireNonNullElseGet(channel().closeCause(), ClosedChannelException::new));
        }
    }

    private void closed() {
        // A step that waits for an answer may never notice the close.
        if (latestStep != null) {
            settle(latestStep, null);
        }
        channel().onLoop(() -> loop.timers().remove(eviction));
        onDue.accept(this);
    }
}
