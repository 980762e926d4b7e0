package io.reactor.channel.internal;

import io.reactor.base.Attributes;
import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.DefaultPromise;
import io.reactor.base.internal.Handles;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Resolver;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one implementation of a channel. Its parts run on the loop; this is where other threads come in. */
public sealed class DefaultChannel implements Channel permits DefaultDatagramChannel {
    private static final VarHandle INBOX =
            Handles.field(MethodHandles.lookup(), DefaultChannel.class, "inbox", ChannelInbox.class);

    final ChannelLoop loop;
    final ChannelKind kind;
    final Input input;
    final Output output;
    final DefaultPipeline pipeline;
    final Lifecycle lifecycle;
    final Resolver resolver;

    // Not volatile, for the sake of each write. Other threads need only some recent value, and its fields are final.
    Options options;

    /** Negative unless the loop has the channel. */
    int indexInLoop = -1;

    int heldHeapBytes;

    private final @Nullable Channel parent;
    private volatile @Nullable Attributes attributes;
    private @Nullable IdleWatch idleWatch;
    private int upkeepBytes;
    // Not volatile either: if a write from another thread happened before the loop's, so did making this.
    private @Nullable ChannelInbox inbox;

    DefaultChannel(EventLoop loop, ChannelSpec spec, @Nullable Channel parent, Unhandled unhandled) {
        this.loop = (ChannelLoop) loop;
        this.kind = spec.kind;
        this.options = spec.options;
        this.resolver = spec.resolver;
        this.parent = parent;
        input = new Input(this);
        output = new Output(this, spec.carriesBytes);
        pipeline = new DefaultPipeline(this, unhandled);
        lifecycle = new Lifecycle(this);
        if (spec.attributes != null) {
            spec.attributes.accept(attributes());
        }
    }

    public static Future<Channel> connect(
            EventLoop loop, ChannelSpec spec, SocketAddress remote, @Nullable SocketAddress local) {
        var channel = new DefaultChannel(loop, spec.at(remote), null, Unhandled.BY_DEFAULT);
        return channel.open(spec, promise -> channel.pipeline.tail.connect(remote, local, promise));
    }

    public static Future<Channel> bind(
            EventLoop loop, ChannelSpec spec, EventLoopGroup workers, ChannelSpec children, SocketAddress local) {
        var acceptor = new Acceptor(workers, children.at(local));
        var channel = new DefaultChannel(loop, spec.at(local), null, acceptor);
        channel.input.acceptor = acceptor;
        return channel.open(spec, promise -> channel.pipeline.tail.bind(local, promise));
    }

    @Override
    public EventLoop eventLoop() {
        return loop;
    }

    @Override
    public ChannelPipeline pipeline() {
        return pipeline;
    }

    @Override
    public BufferAllocator allocator() {
        return loop.allocator();
    }

    @Override
    public Attributes attributes() {
        Attributes existing = attributes;
        return existing != null ? existing : createAttributes();
    }

    @Override
    public @Nullable Channel parent() {
        return parent;
    }

    @Override
    public SocketAddress localAddress() {
        SocketAddress address = lifecycle.localAddress;
        if (address == null) {
            throw new IllegalStateException(this + " has no local address: it is not bound or connected");
        }
        return address;
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return lifecycle.remoteAddress;
    }

    @Override
    public boolean isOpen() {
        return lifecycle.isOpen();
    }

    @Override
    public boolean isActive() {
        return lifecycle.isActive();
    }

    @Override
    public boolean isWritable() {
        return output.writability.isWritable();
    }

    @Override
    public Future<Channel> whenWritable() {
        Promise<Channel> promise = loop.newPromise();
        onLoop(promise, () -> output.writability.completeWhenWritable(promise));
        return promise;
    }

    @Override
    public <T> T option(ChannelOption<T> option) {
        return options.get(option);
    }

    @Override
    public <T> Future<Channel> setOption(ChannelOption<T> option, T value) {
        if (option == ChannelOption.SO_BACKLOG) {
            throw new IllegalArgumentException(option + " can only be set before binding");
        }
        Options _ = options.with(option, value);
        Promise<Channel> promise = newPromise();
        onLoop(promise, () -> {
            try {
                Options changed = options.with(option, value);
                lifecycle.apply(option, changed);
                options = changed;
                output.reviewLater();
                applyTimedOptions();
                if (input.acceptor != null) {
                    input.acceptor.applyCap(this);
                }
                promise.trySuccess(this);
            } catch (IOException e) {
                promise.tryFailure(e);
            }
        });
        return promise;
    }

    @Override
    public void write(Object message) {
        pipeline.tail.write(message, null);
    }

    @Override
    public Future<Channel> writeWithFuture(Object message) {
        return pipeline.tail.writeWithFuture(message);
    }

    @Override
    public void flush() {
        pipeline.tail.flush();
    }

    @Override
    public Future<Channel> shutdownOutput() {
        lifecycle.endRequested = true;
        return pipeline.tail.shutdownOutput();
    }

    @Override
    public Future<Channel> close() {
        lifecycle.endRequested = true;
        return pipeline.tail.close();
    }

    @Override
    public ReadPause pauseReads() {
        return Pause.begin(this, null);
    }

    @Override
    public Future<Channel> abort() {
        lifecycle.endRequested = true;
        onLoop(() -> lifecycle.abort(null));
        return closeFuture();
    }

    @Override
    public Future<Channel> drain(Duration deadline) {
        return Drain.of(this, deadline);
    }

    @Override
    public Future<Channel> link(Channel other) {
        return Relay.link(this, (DefaultChannel) other);
    }

    @Override
    public @Nullable Throwable closeCause() {
        return lifecycle.closeCause;
    }

    @Override
    public Future<Channel> closeFuture() {
        return lifecycle.closed;
    }

    @Override
    public String toString() {
        SocketAddress local = lifecycle.localAddress;
        SocketAddress remote = lifecycle.remoteAddress;
        return "Channel[" + (local == null ? "unbound" : Addresses.format(local))
                + (remote == null ? "" : (kind == ChannelKind.ACCEPTED ? " <- " : " -> ") + Addresses.format(remote))
                // Only internet addresses tell one connection from another.
                + (remote == null || remote instanceof InetSocketAddress ? "" : " #" + Integer.toHexString(hashCode()))
                + "]";
    }

    /** Returns whether both directions are still open. Approximate off the loop. */
    public boolean isIntact() {
        return isActive() && takesWrites() && !input.hasPeerEnded();
    }

    /** Returns whether output is open and nobody has asked to end it. Approximate off the loop. */
    public boolean takesWrites() {
        return !lifecycle.endRequested && output.isOpen() && kind != ChannelKind.LISTENER;
    }

    /** Returns whether it is unwritable with more than this waiting, besides the largest message. Approximate off the loop. */
    public boolean isBehindBy(long bytes) {
        return !isWritable() && output.writability.isOver(bytes, inbox);
    }

    /** As {@link #abort()}, with a cause for the handlers. */
    public void abort(Throwable cause) {
        lifecycle.endRequested = true;
        onLoop(() -> lifecycle.abort(cause));
    }

    /** Has the handlers flushed before the loop sleeps. Called on the loop. */
    public void flushSoon() {
        output.reviewLater();
    }

    /** Returns the settings for streams that share this connection. */
    public ChannelSpec streamSpec() {
        return ChannelSpec.ofStreams(options);
    }

    /** Starts the channel of such a stream. Called on the loop. */
    public Channel openStream(ChannelSpec spec, Endpoint endpoint, ChannelHandler codec) {
        var stream = new DefaultChannel(loop, spec, this, Unhandled.BY_DEFAULT);
        stream.lifecycle.adopt(endpoint);
        stream.pipeline.begin(codec);
        stream.lifecycle.start(spec);
        return stream;
    }

    public void addHeapUpkeep(int bytes) {
        chargeHeap(bytes, heldHeapBytes);
    }

    public boolean tryAddHeapUpkeep(int bytes) {
        boolean fits = HeapLedger.hasRoomForConnections();
        if (fits) {
            addHeapUpkeep(bytes);
        }
        return fits;
    }

    public void setHeldHeap(int bytes) {
        if (bytes != heldHeapBytes) {
            chargeHeap(0, bytes);
        }
    }

    void countFailedDatagram() {}

    /** Starts, changes or stops the watch for idleness, as the options and the state demand. */
    void applyTimedOptions() {
        if (idleWatch == null && options.watchesIdleness && isActive()) {
            idleWatch = new IdleWatch(this);
        }
        if (idleWatch != null) {
            idleWatch.configure();
        }
    }

    /** The start of the turn is free, but would make an idle event early. */
    long trafficTimeNanos() {
        return idleWatch == null ? loop.turnStartNanos() : loop.nowNanos();
    }

    Promise<Channel> newPromise() {
        return DefaultPromise.uncancellable(loop);
    }

    /** Runs the action on the loop, after all that other threads have asked for. */
    public void onLoop(Runnable action) {
        onLoop(null, action);
    }

    /** If the action can never run, the promise fails. */
    public void onLoop(@Nullable Promise<Channel> promise, Runnable action) {
        if (loop.inEventLoop()) {
            output.catchUp();
            action.run();
        } else {
            inbox().submit(null, promise, action);
        }
    }

    ChannelInbox inbox() {
        ChannelInbox existing = inbox;
        if (existing == null) {
            var created = new ChannelInbox(this);
            var winner = (ChannelInbox) INBOX.compareAndExchange(this, (ChannelInbox) null, created);
            existing = winner != null ? winner : created;
        }
        return existing;
    }

    @Nullable
    ChannelInbox inboxIfAny() {
        return inbox;
    }

    void endHeapCharges() {
        chargeHeap(-upkeepBytes, 0);
    }

    /** Keeps the {@link HeapLedger} up to date, for as long as the loop has the channel. */
    private void chargeHeap(int moreUpkeepBytes, int nowHeldBytes) {
        if (indexInLoop >= 0) {
            loop.relief().ledger.add(moreUpkeepBytes, nowHeldBytes - heldHeapBytes);
            upkeepBytes += moreUpkeepBytes;
            heldHeapBytes = nowHeldBytes;
        }
    }

    private synchronized Attributes createAttributes() {
        Attributes created = attributes != null ? attributes : new Attributes();
        attributes = created;
        return created;
    }

    Future<Channel> open(ChannelSpec spec, Consumer<Promise<Channel>> operation) {
        Promise<Channel> promise = loop.newPromise();
        lifecycle.opening(promise);
        loop.offerOrRun(() -> {
            if (lifecycle.register(spec)) {
                operation.accept(promise);
            }
        });
        return promise;
    }
}
