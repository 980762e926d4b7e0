package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Timer;
import io.reactor.channel.Channel;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.spi.Endpoint;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes a listener's accepted sockets into channels, starts those that its handlers let through, and counts them. */
final class Acceptor implements Unhandled {
    /** A listener that was at its cap takes this many turns of the loop to accept again. */
    private static final int MIN_LAST_TURNS = 4;

    /** Enough for a full backlog of the default size, and an end if clients never stop coming. */
    private static final int MAX_LAST_TURNS = 128;

    /** Further clients are better off in the system's backlog, where they take no memory and no timeout runs. */
    private static final int MAX_CHILDREN_KEPT_WAITING = 256;

    private final EventLoopGroup workers;
    private final ChannelSpec children;
    private final AtomicInteger open = new AtomicInteger();
    // Children that wait for this side: for their loop to start them, or for a step of their handshake.
    private final AtomicInteger keptWaiting = new AtomicInteger();
    private final List<Promise<Channel>> drains = new CopyOnWriteArrayList<>();
    private @Nullable DefaultChannel offered;
    private volatile boolean full;
    private boolean draining;
    private long lastAcceptTurn;

    Acceptor(EventLoopGroup workers, ChannelSpec children) {
        this.workers = workers;
        this.children = children;
    }

    Options childOptions() {
        return children.options;
    }

    void accept(DefaultChannel listener, Endpoint endpoint) {
        var child = new DefaultChannel(workers.next(), children, listener, BY_DEFAULT);
        child.lifecycle.adopt(endpoint);
        lastAcceptTurn = listener.loop.turnNumber();
        if (open.incrementAndGet() >= listener.options.maxConnections) {
            applyCap(listener);
        }
        childKeptWaiting(listener);
        offered = child;
        listener.pipeline.fireChannelRead(child);
        boolean passedOn = offered == null;
        offered = null;
        child.loop.offerOrRun(() -> {
            childServed(listener);
            if (passedOn) {
                child.lifecycle.start(children);
            } else {
                child.lifecycle.refuse();
            }
        });
    }

    @Override
    public void message(DefaultChannel listener, Object message) {
        if (message == offered) {
            offered = null;
        } else {
            Unhandled.super.message(listener, message);
        }
    }

    /** Called on any loop, and followed by {@link #childServed}. */
    void childKeptWaiting(DefaultChannel listener) {
        if (keptWaiting.incrementAndGet() >= MAX_CHILDREN_KEPT_WAITING && !full) {
            listener.onLoop(() -> applyCap(listener));
        }
    }

    void childServed(DefaultChannel listener) {
        if (keptWaiting.decrementAndGet() == MAX_CHILDREN_KEPT_WAITING / 2 && full) {
            listener.onLoop(() -> applyCap(listener));
        }
    }

    /** Called on the child's loop. */
    void childClosed(DefaultChannel listener) {
        open.decrementAndGet();
        if (full) {
            listener.onLoop(() -> applyCap(listener));
        }
        completeDrainsIfEmpty(listener);
    }

    /** At the cap, further connections wait in the system's backlog. */
    void applyCap(DefaultChannel listener) {
        boolean wasFull = full;
        // Set before the count is read, so that a child that closes meanwhile either is counted or sees it.
        full = true;
        full = !draining
                && (open.get() >= listener.options.maxConnections || keptWaiting.get() >= MAX_CHILDREN_KEPT_WAITING);
        if (full && !wasFull) {
            listener.input.addPause();
        } else if (wasFull && !full) {
            listener.input.removePause();
        }
    }

    Future<Channel> drain(DefaultChannel listener, long deadlineNanos) {
        listener.onLoop(() -> {
            if (!draining) {
                draining = true;
                applyCap(listener);
                closeOnceBacklogIsEmpty(listener, listener.loop.turnNumber());
            }
        });
        Promise<Channel> drained = listener.newPromise();
        listener.closeFuture().addListener(_ -> drainChildren(listener, deadlineNanos, drained));
        return drained;
    }

    /** Closing resets the connections that still wait to be accepted, whose clients may have sent a request by now. */
    private void closeOnceBacklogIsEmpty(DefaultChannel listener, long firstTurn) {
        long turn = listener.loop.turnNumber();
        boolean empty = turn >= firstTurn + MIN_LAST_TURNS && turn > lastAcceptTurn;
        if (empty || turn >= firstTurn + MAX_LAST_TURNS || !listener.isActive()) {
            listener.close();
        } else {
            // A timer, because those come straight after a turn's accepts.
            listener.loop.startTimer(Timer.of(() -> closeOnceBacklogIsEmpty(listener, firstTurn)), 1);
        }
    }

    /** Called once the listener has closed, so every child has been handed to its loop, ahead of this. */
    private void drainChildren(DefaultChannel listener, long deadlineNanos, Promise<Channel> drained) {
        drains.add(drained);
        for (EventLoop worker : workers.executors()) {
            var loop = (ChannelLoop) worker;
            loop.offer(() -> loop.childrenOf(listener).forEach(child -> Drain.begin(child, deadlineNanos)));
        }
        completeDrainsIfEmpty(listener);
    }

    private void completeDrainsIfEmpty(DefaultChannel listener) {
        if (!drains.isEmpty() && open.get() == 0) {
            drains.forEach(drained -> drained.trySuccess(listener));
        }
    }
}
