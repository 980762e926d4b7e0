package io.reactor.channel.internal;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.base.internal.Timer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.EventLoop;
import io.reactor.channel.Transport;
import io.reactor.channel.spi.Driver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A serial executor that also serves channels. */
public class ChannelLoop extends SerialExecutor implements EventLoop {
    private static final int CHANNELS_PER_FLUSH = 32;

    /** A channel with its socket and a few handlers. */
    private static final int CHANNEL_HEAP_BYTES = 1400;

    /** The JDK's socket brings its own locks, addresses and selection key. */
    private static final int NIO_CHANNEL_HEAP_BYTES = CHANNEL_HEAP_BYTES + 600;

    final Driver driver;
    final LoopMeter meter;

    private final Transport transport;
    private final String transportReason;
    private final BufferAllocator allocator;
    private final boolean busyPoll;
    // Each knows its index, which takes a fifth of the memory of a hash set.
    private final List<DefaultChannel> channels = new ArrayList<>();
    private final ArrayDeque<Runnable> tailTasks = new ArrayDeque<>();
    private final ArrayDeque<Output> unflushed = new ArrayDeque<>();
    // These go first, so that what they give their connections leaves in the same pass.
    private final ArrayDeque<Output> unflushedStreams = new ArrayDeque<>();
    private @Nullable MemoryRelief relief;
    private @Nullable ReaderWakeUps readerWakeUps;
    private long turnNumber;

    @SuppressWarnings("this-escape") // A manual clock starts at zero.
    ChannelLoop(
            Driver driver,
            Transport transport,
            String transportReason,
            BufferAllocator allocator,
            int ioPercent,
            boolean busyPoll) {
        super(ioPercent);
        this.driver = driver;
        this.transport = transport;
        this.transportReason = transportReason;
        this.allocator = allocator;
        this.busyPoll = busyPoll;
        this.meter = new LoopMeter(nowNanos());
    }

    @Override
    public final ChannelLoop next() {
        return this;
    }

    @Override
    public final List<ChannelLoop> executors() {
        return List.of(this);
    }

    @Override
    public final Transport transport() {
        return transport;
    }

    @Override
    public final String transportReason() {
        return transportReason;
    }

    @Override
    public final BufferAllocator allocator() {
        return allocator;
    }

    @Override
    public final Stats stats() {
        return meter.snapshot(nowNanos(), pendingTasks());
    }

    @Override
    public final void executeAtTail(Runnable task) {
        Objects.requireNonNull(task, "task");
        if (!inEventLoop()) {
            execute(() -> tailTasks.addLast(task));
        } else if (isAccepting()) {
            tailTasks.addLast(task);
        } else {
            throw rejected();
        }
    }

    @Override
    protected final boolean servesIo() {
        return true;
    }

    @Override
    protected final void await(long timeoutNanos) {
        try {
            driver.await(busyPoll ? 0 : timeoutNanos);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected final void wakeUp() {
        if (!busyPoll) {
            driver.wakeUp();
        }
    }

    @Override
    protected final void handleIo() {
        meter.turnStarted(turnStartNanos());
        driver.dispatch();
        flushAll();
    }

    /** What these phases add to themselves waits for the next turn. */
    @Override
    protected final void finishTurn() {
        if (readerWakeUps != null) {
            // Their own task may be behind a backlog of many turns.
            readerWakeUps.wakeAll();
        }
        for (int due = tailTasks.size(); due > 0; due--) {
            runLogged(tailTasks.removeFirst());
        }
        turnNumber++;
        flushAll();
        meter.turnEnded(turnStartNanos(), nowNanos());
    }

    @Override
    protected final boolean hasUnfinishedWork() {
        return !tailTasks.isEmpty() || !unflushed.isEmpty() || !unflushedStreams.isEmpty() || driver.hasResults();
    }

    @Override
    protected final void closeGracefully() {
        List.copyOf(channels).forEach(DefaultChannel::close);
    }

    @Override
    protected final void abortAll() {
        List.copyOf(channels).forEach(channel -> channel.lifecycle.giveUp());
    }

    @Override
    protected final boolean hasOpenChannels() {
        return !channels.isEmpty();
    }

    @Override
    protected final void releaseResources() {
        if (relief != null) {
            relief.stop();
        }
        driver.close();
    }

    final long turnNumber() {
        return turnNumber;
    }

    final void add(DefaultChannel channel) {
        channel.indexInLoop = channels.size();
        channels.add(channel);
        meter.connections += channel.kind.isConnection() ? 1 : 0;
        if (channel.kind != ChannelKind.STREAM) {
            channel.addHeapUpkeep(transport == Transport.NIO ? NIO_CHANNEL_HEAP_BYTES : CHANNEL_HEAP_BYTES);
        }
    }

    final MemoryRelief relief() {
        if (relief == null) {
            relief = MemoryRelief.start(this, channels);
        }
        return relief;
    }

    final ReaderWakeUps readerWakeUps() {
        if (readerWakeUps == null) {
            readerWakeUps = new ReaderWakeUps(this);
        }
        return readerWakeUps;
    }

    final void remove(DefaultChannel channel) {
        channel.endHeapCharges();
        relief().forget(channel);
        DefaultChannel last = channels.removeLast();
        if (last != channel) {
            last.indexInLoop = channel.indexInLoop;
            channels.set(last.indexInLoop, last);
        }
        channel.indexInLoop = -1;
        meter.connections -= channel.kind.isConnection() ? 1 : 0;
    }

    final List<DefaultChannel> childrenOf(DefaultChannel listener) {
        return channels.stream().filter(channel -> channel.parent() == listener).toList();
    }

    final void flushSoon(DefaultChannel channel) {
        (channel.kind == ChannelKind.STREAM ? unflushedStreams : unflushed).addLast(channel.output);
    }

    /**
     * Sends that come close together wake their receivers less often, so a busy loop gathers them. One with time to spare
     * does not keep a socket's reply waiting while it reads the others.
     */
    final void flushAfterReadsOf(DefaultChannel channel) {
        if (unflushed.size() >= CHANNELS_PER_FLUSH || (meter.hasTimeToSpare() && channel.output.queue.carriesBytes)) {
            flushAll();
        }
    }

    private void flushAll() {
        review(unflushedStreams);
        review(unflushed);
    }

    private static void review(ArrayDeque<Output> outputs) {
        for (int due = outputs.size(); due > 0 && !outputs.isEmpty(); due--) {
            outputs.removeFirst().review();
        }
    }

    public final void startTimer(Timer timer, long delayNanos) {
        timers().add(timer, Nanos.after(nowNanos(), delayNanos));
    }
}
