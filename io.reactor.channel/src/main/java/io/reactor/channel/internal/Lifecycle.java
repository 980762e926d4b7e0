package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Handles;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel's states, from registration through a graceful close or an abort to the removal of its handlers. */
final class Lifecycle {
    private enum State {
        NEW,
        ACTIVE,
        /** Sending what is queued and then lingering, while input is thrown away. */
        CLOSING,
        CLOSED
    }

    // Other threads only look at these, so a release is enough, and the fence of a volatile store is saved.
    private static final VarHandle STATE = field("state", State.class);
    private static final VarHandle LOCAL_ADDRESS = field("localAddress", SocketAddress.class);
    private static final VarHandle REMOTE_ADDRESS = field("remoteAddress", SocketAddress.class);

    final Promise<Channel> closed;

    volatile @Nullable SocketAddress localAddress;
    volatile @Nullable SocketAddress remoteAddress;

    @Nullable
    SocketFile socketFile;

    /** Set as soon as the channel itself is told to close or to end its output, which the loop may hear of later. */
    volatile boolean endRequested;

    volatile @Nullable Throwable closeCause;

    long activeSinceNanos;

    private final DefaultChannel channel;

    @SuppressWarnings("NullAway.Init") // Set through its handle.
    private volatile State state;

    private @Nullable Endpoint endpoint;
    private boolean attached;
    // The endpoint, and those that lost the race to connect, until each reports that it has closed.
    private int liveEndpoints;
    private boolean wasReset;
    private boolean registered;
    private boolean wasActive;
    private boolean closeOnceActive;
    private @Nullable Promise<Channel> opening;
    private @Nullable Opener opener;
    private @Nullable Throwable failure;

    Lifecycle(DefaultChannel channel) {
        this.channel = channel;
        closed = channel.newPromise();
        STATE.setRelease(this, State.NEW);
    }

    boolean isOpen() {
        return state == State.NEW || state == State.ACTIVE;
    }

    boolean isActive() {
        return state == State.ACTIVE;
    }

    boolean isClosing() {
        return state == State.CLOSING;
    }

    boolean isClosed() {
        return state == State.CLOSED;
    }

    /** Returns the endpoint while it can receive and send. */
    @Nullable
    Endpoint connection() {
        State now = state;
        return now == State.ACTIVE || now == State.CLOSING ? endpoint : null;
    }

    /** Ties the channel to the future that its bootstrap returned: if either fails, so does the other. */
    void opening(Promise<Channel> promise) {
        opening = promise;
        promise.addListener(result -> {
            if (!result.isSuccess()) {
                channel.abort();
            }
        });
    }

    /** Takes a connected endpoint, before any other thread knows the channel. */
    void adopt(Endpoint connected) {
        endpoint = connected;
        readAddresses(connected);
    }

    /** Returns whether the channel is still open afterwards. */
    boolean register(ChannelSpec spec) {
        if (channel.loop.isShutdown()) {
            abort(opening == null ? null : new RejectedExecutionException(channel.loop + " is shut down"));
        }
        if (!isOpen()) {
            return false;
        }
        channel.loop.add(channel);
        try {
            Consumer<ChannelPipeline> initializer = spec.initializer();
            if (initializer != null) {
                initializer.accept(channel.pipeline);
            }
        } catch (Throwable e) {
            abort(e);
        }
        registered = true;
        channel.pipeline.head.fireChannelRegistered();
        return isOpen();
    }

    /** Registers and activates a channel that has adopted its endpoint. */
    void start(ChannelSpec spec) {
        if (register(spec)) {
            try {
                attach(Objects.requireNonNull(endpoint), localAddress instanceof InetSocketAddress);
                activate();
            } catch (IOException e) {
                abort(e);
            }
        }
    }

    /** Ends an accepted channel that its listener's handlers did not pass on. */
    void refuse() {
        if (channel.loop.inEventLoop()) {
            channel.output.catchUp();
        }
        if (closeOnceActive) {
            start(ChannelSpec.of(channel.kind));
        } else {
            abort(null);
        }
    }

    /** Begins a bind or connect that has passed all handlers. */
    void open(Opener requested) {
        if (state != State.NEW || endpoint != null || opener != null) {
            requested.settle(
                    isOpen()
                            ? new IllegalStateException(channel + " is already bound or connected")
                            : new ClosedChannelException());
            return;
        }
        opener = requested;
        requested.begin();
    }

    void attach(Endpoint opened, boolean internet) throws IOException {
        choose(opened);
        join(opened, new EndpointRouter(channel, null), internet);
    }

    /** Puts an endpoint on the loop, which may or may not become the channel's. */
    void join(Endpoint opened, EndpointRouter router, boolean internet) throws IOException {
        opened.attach(channel.loop.driver, router, channel.allocator());
        liveEndpoints++;
        channel.options.applyTo(opened, internet);
    }

    void choose(Endpoint joined) {
        endpoint = joined;
        attached = true;
    }

    void endpointClosed() {
        if (--liveEndpoints == 0 && state == State.CLOSED) {
            tearDown();
        }
    }

    /** Returns whether the channel failed or was aborted. */
    boolean endedBadly() {
        return wasReset || closeCause != null;
    }

    void activate() {
        if (localAddress == null) {
            readAddresses(Objects.requireNonNull(endpoint));
        }
        STATE.setRelease(this, State.ACTIVE);
        wasActive = true;
        activeSinceNanos = channel.loop.turnStartNanos();
        channel.applyTimedOptions();
        channel.pipeline.head.fireChannelActive();
        channel.input.begin();
        channel.output.begin();
        if (closeOnceActive) {
            channel.output.call(this::closeGracefully);
        }
        Opener finished = opener;
        opener = null;
        if (finished != null) {
            finished.settle(null);
        }
    }

    void apply(ChannelOption<?> option, Options changed) throws IOException {
        if (state == State.CLOSED) {
            throw new ClosedChannelException();
        }
        if (attached && endpoint != null) {
            changed.apply(option, endpoint);
        }
    }

    void closeGracefully() {
        if (state == State.NEW && channel.kind == ChannelKind.ACCEPTED && !channel.output.queue.isEmpty()) {
            // The peer is connected already, so what was written is owed to it.
            closeOnceActive = true;
            channel.output.endAfterQueued();
        } else if (state == State.NEW || channel.kind == ChannelKind.LISTENER) {
            finish(null, false);
        } else if (state == State.ACTIVE
                && channel.option(ChannelOption.SO_LINGER).isZero()) {
            abort(null);
        } else if (state == State.ACTIVE) {
            state = State.CLOSING;
            channel.input.discardFromNowOn();
            channel.output.endAfterQueued();
            // Most closes are over by then, and need no timer.
            channel.output.afterCall(() -> {
                if (isClosing()) {
                    channel.output.watch().startClosing();
                }
            });
            closeIfBothDirectionsEnded();
        }
    }

    void closeIfBothDirectionsEnded() {
        // Only a connection needs to linger: closing it with input unread would reset it.
        boolean needNotLinger = isClosing() && !channel.kind.lingers();
        if (channel.output.hasEnded() && (channel.input.hasEnded() || needNotLinger)) {
            finish(null, false);
        }
    }

    /** Closes with a reset, so that the peer cannot take a cut stream for a whole one. */
    void abort(@Nullable Throwable cause) {
        finish(cause, true);
    }

    /** Ends the channel with its loop. If it was only lingering, a reset would destroy output that the kernel took. */
    void giveUp() {
        channel.output.catchUp();
        finish(null, !(isClosing() && channel.output.hasEnded()));
    }

    /** Closes the socket now. Handlers hear of it later, never in the middle of one of their own calls. */
    void finish(@Nullable Throwable cause, boolean reset) {
        if (state == State.CLOSED) {
            return;
        }
        STATE.setRelease(this, State.CLOSED);
        failure = cause != null && opener != null ? opener.explain(cause) : cause;
        wasReset = reset;
        if (failure != null && closeCause == null) {
            closeCause = failure;
        }
        channel.input.discardFromNowOn();
        channel.output.endNow(failure);
        channel.applyTimedOptions();
        if (opener != null) {
            opener.stop();
        }
        if (socketFile != null) {
            socketFile.delete();
        }
        if (endpoint != null) {
            endpoint.close(reset);
        }
        if (liveEndpoints == 0) {
            channel.loop.offerOrRun(this::tearDown);
        }
    }

    private void tearDown() {
        Throwable cause = failure;
        boolean toldByFuture = opening != null && (!opening.isDone() || opening.isCancelled());
        channel.output.catchUp();
        channel.output.dropQueued(cause == null && (wasActive || opening == null));
        if (cause != null && !toldByFuture && !channel.output.wasReported(cause)) {
            channel.pipeline.head.fireExceptionCaught(cause);
        }
        if (wasActive) {
            channel.pipeline.head.fireChannelInactive();
        }
        if (registered) {
            channel.pipeline.head.fireChannelUnregistered();
        }
        channel.pipeline.removeAll();
        if (registered) {
            channel.loop.remove(channel);
        }
        if (opener != null) {
            opener.settle(cause != null ? cause : new ClosedChannelException());
        }
        if (opening != null && !opening.isDone()) {
            opening.tryFailure(cause != null ? cause : new ClosedChannelException());
        }
        closed.trySuccess(channel);
        if (channel.parent() instanceof DefaultChannel listener && listener.input.acceptor != null) {
            listener.input.acceptor.childClosed(listener);
        }
    }

    private static VarHandle field(String name, Class<?> type) {
        return Handles.field(MethodHandles.lookup(), Lifecycle.class, name, type);
    }

    private void readAddresses(Endpoint source) {
        REMOTE_ADDRESS.setRelease(this, source.remoteAddress());
        try {
            LOCAL_ADDRESS.setRelease(this, source.localAddress());
        } catch (IOException alreadyBroken) {
            // The first receive or send reports it.
            Channel parent = channel.parent();
            localAddress = parent == null ? null : parent.localAddress();
        }
    }
}
