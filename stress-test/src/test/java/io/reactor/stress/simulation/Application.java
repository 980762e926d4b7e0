package io.reactor.stress.simulation;

import io.reactor.base.Future;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOperations;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.WaterMarks;
import io.reactor.channel.internal.DefaultChannel;
import io.reactor.channel.internal.SimulatedLoop;
import io.reactor.channel.internal.Unhandled;
import io.reactor.codec.CodecException;
import io.reactor.codec.FixedFrames;
import io.reactor.codec.LengthFrames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Builds the pipeline, and does at random whatever a program may do, from any callback or thread. */
final class Application implements Unhandled {
    private static final int MAX_NESTING = 4;

    /** With how often each is chosen. Every run leaves some out, so that the others can go deep. */
    private enum Action {
        WRITE(24),
        FLUSH(3),
        PAUSE(4),
        RESUME(7),
        READ_ONE(5),
        ADD(6),
        REMOVE(6),
        REPLACE(4),
        AWAIT_WRITABLE(2),
        SET_MARKS(1),
        SCHEDULE(2),
        SHUT_DOWN_OUTPUT(1),
        CLOSE(1),
        ABORT(1),
        SHUT_DOWN_LOOP(1);

        final int weight;

        Action(int weight) {
            this.weight = weight;
        }
    }

    final Script script;
    final Ledger ledger;
    final Pauses pauses;
    final int inputBytes;
    final boolean swallowsErrors;
    final Handlers.Edge edge;
    final Handlers.Sink sink;
    Channel channel;
    /** Whether the program may have caused the channel or its output to end. */
    boolean mayHaveEnded;

    private final SimulatedLoop loop;
    private final boolean framed;
    private final boolean mayThrow;
    private final boolean hasThreads;
    private final boolean encodes;
    private final int reactsOnceIn;
    private final List<Action> actions = new ArrayList<>();
    private final List<Probe> probes = new ArrayList<>();
    private final List<String> movable = new ArrayList<>();
    private String lastFixed;
    private int actionsLeft;
    private int nesting;
    private int names;

    Application(Script script, SimulatedLoop loop, Ledger ledger, int inputBytes, boolean framed) {
        this.script = script;
        this.loop = loop;
        this.ledger = ledger;
        this.inputBytes = inputBytes;
        this.framed = framed;
        pauses = new Pauses(script);
        swallowsErrors = script.oneIn(2);
        mayThrow = script.oneIn(3);
        hasThreads = script.oneIn(2);
        encodes = script.oneIn(3);
        reactsOnceIn = script.pick(List.of(2, 5, 15));
        actionsLeft = 5 + script.below(60);
        for (Action action : Action.values()) {
            boolean chosen = action.weight == 1 ? script.oneIn(3) : !script.oneIn(4);
            actions.addAll(Collections.nCopies(chosen ? action.weight : 0, action));
        }
        actions.add(Action.WRITE);
        edge = new Handlers.Edge(this);
        sink = new Handlers.Sink(this);
        probes.addAll(List.of(edge, sink));
    }

    void build(ChannelPipeline pipeline) {
        channel = pipeline.channel();
        pipeline.addLast("edge", edge);
        if (framed) {
            pipeline.addLast("frames", LengthFrames.int32());
        }
        if (script.oneIn(4)) {
            pipeline.addLast("batcher", new Handlers.Batcher());
        }
        if (encodes) {
            pipeline.addLast("encoder", new Handlers.WriteEncoder());
        }
        script.note(pipeline.names());
        lastFixed = pipeline.names().getLast();
        pipeline.addLast("sink", sink);
        for (int count = script.below(4); count > 0; count--) {
            add();
        }
        ledger.watch(channel.closeFuture(), () -> {
            script.check(probes.stream().allMatch(Probe::isGone), "handlers are removed before the close succeeds");
            maybeAct("closed");
        });
    }

    WaterMarks anyMarks() {
        int high = script.pick(List.of(32, 1_000, 4_000));
        return new WaterMarks(1 + script.below(high), high);
    }

    boolean isActing() {
        return nesting > 0;
    }

    boolean hasHandlersLeft() {
        return !probes.stream().allMatch(Probe::isGone);
    }

    /** Returns the most input that can rightly wait in decoders for more. */
    int unfinishedBytes() {
        return movable.size() * Handlers.MAX_PIECE_BYTES;
    }

    void react(Probe probe, String event) {
        if (probe == edge && !event.startsWith("read")) {
            script.note("event:", event);
        }
        maybeAct(event);
        if (!event.equals("added") || script.oneIn(8)) {
            maybeThrow(event);
        }
    }

    boolean throwsNow() {
        return mayThrow && actionsLeft > 0 && script.mishap(60) && actionsLeft-- > 0;
    }

    void maybeThrow(String where) {
        if (throwsNow()) {
            script.note("throws:", where);
            mayHaveEnded = true;
            throw new Handlers.Mischief();
        }
    }

    void noteError(Throwable cause) {
        ledger.failureReported = true;
        script.check(
                cause instanceof Handlers.Mischief || cause instanceof IOException || cause instanceof CodecException,
                "only documented errors come out, unlike " + cause);
    }

    @Override
    public void error(DefaultChannel source, Throwable cause) {
        noteError(cause);
    }

    @Override
    public void message(DefaultChannel source, Object message) {
        script.check(false, "no message passes the last handler by");
        ReferenceCounted.releaseIfCounted(message);
    }

    void act(String occasion) {
        if (actionsLeft <= 0 || nesting == MAX_NESTING || script.calm) {
            return;
        }
        actionsLeft--;
        Action action = script.pick(actions);
        boolean foreign = !loop.inEventLoop() || (hasThreads && script.oneIn(3));
        script.note("  ".repeat(nesting) + ">", action, foreign ? "from another thread, on" : "on", occasion);
        nesting++;
        try {
            if (foreign) {
                loop.asAnotherThread(() -> perform(action));
            } else {
                perform(action);
            }
        } catch (RuntimeException | Error e) {
            script.check(false, "a call that is allowed does not throw " + e);
        }
        nesting--;
    }

    private void maybeAct(String occasion) {
        if (script.oneIn(reactsOnceIn)) {
            act(occasion);
        }
    }

    private void perform(Action action) {
        switch (action) {
            case WRITE -> write();
            case FLUSH -> origin().flush();
            case PAUSE ->
                pauses.add(script.oneIn(2) ? channel.pauseReads() : sink.context.pauseReads(), loop.inEventLoop());
            case RESUME -> pauses.resumeAny();
            case READ_ONE -> pauses.readOne();
            case ADD -> add();
            case REMOVE, REPLACE -> remove(action == Action.REPLACE);
            case AWAIT_WRITABLE -> watch(channel.whenWritable());
            case SET_MARKS -> watch(channel.setOption(ChannelOption.WATER_MARKS, anyMarks()));
            case SCHEDULE -> schedule();
            case SHUT_DOWN_OUTPUT -> end(() -> origin().shutdownOutput());
            case CLOSE -> end(() -> origin().close());
            case ABORT -> end(channel::abort);
            case SHUT_DOWN_LOOP -> end(() -> loop.shutdownGracefully(Duration.ofMillis(script.below(2) * 500L)));
        }
    }

    private void watch(Future<?> future) {
        ledger.watch(future, () -> maybeAct("a future"));
    }

    private void end(Supplier<Future<?>> operation) {
        mayHaveEnded = true;
        ledger.noteEndRequested();
        watch(operation.get());
    }

    /** Any place behind the fixed handlers, including one that has been removed. */
    private ChannelOperations origin() {
        Probe probe = script.pick(probes);
        return probe == edge || probe.context == null || !channel.isOpen() ? channel : probe.context;
    }

    private void write() {
        Ledger.Write write = ledger.begin(channel, script.oneIn(15) ? 0 : script.size(), !loop.inEventLoop());
        script.note(write);
        byte[] bytes = write.bytes;
        int half = bytes.length / 2;
        write.message = switch (script.below(6)) {
            case 0 -> Buffer.wrap(bytes);
            case 1 ->
                Buffer.composite(
                        channel.allocator().copyOf(Arrays.copyOf(bytes, half)),
                        Buffer.wrap(Arrays.copyOfRange(bytes, half, bytes.length)));
            default -> encodes && script.oneIn(2) ? write : channel.allocator().copyOf(bytes);
        };
        if (script.oneIn(2)) {
            origin().write(write.message);
            ledger.returned(write);
        } else {
            Future<Channel> future = origin().writeWithFuture(write.message);
            ledger.returned(write);
            ledger.watch(write, future, () -> maybeAct("a write's future"));
        }
    }

    private void schedule() {
        if (!loop.isShutdown()) {
            long delayNanos = script.pick(List.of(0L, 1_000_000L, 2_000_000_000L));
            long dueNanos = loop.nowNanos() + delayNanos;
            Runnable task = () -> {
                script.check(loop.nowNanos() >= dueNanos, "no timer is early");
                act("a timer");
            };
            watch(loop.schedule(task, delayNanos, TimeUnit.NANOSECONDS));
        }
    }

    private void add() {
        String after = movable.isEmpty() || script.oneIn(3) ? lastFixed : script.pick(movable);
        ChannelHandler handler = anyHandler();
        String name = nameFor(handler);
        script.note("adds", name, "after", after);
        try {
            channel.pipeline().addAfter(after, name, handler);
            movable.add(name);
        } catch (NoSuchElementException e) {
            // What other threads asked for runs first, and may lead to any edit.
            script.check(!movable.contains(after) && !after.equals(lastFixed), "an edit finds a handler that is there");
        }
    }

    private void remove(boolean replace) {
        if (movable.isEmpty()) {
            return;
        }
        String old = movable.remove(script.below(movable.size()));
        pauses.leftoversMayCome = true;
        if (replace) {
            ChannelHandler handler = anyHandler();
            String name = nameFor(handler);
            script.note("replaces", old, "by", name);
            channel.pipeline().replace(old, name, handler);
            movable.add(name);
        } else {
            script.note("removes", old);
            channel.pipeline().remove(old);
        }
    }

    private String nameFor(ChannelHandler handler) {
        return handler.getClass().getSimpleName() + names++;
    }

    private ChannelHandler anyHandler() {
        if (script.oneIn(2)) {
            return script.oneIn(8)
                    ? FixedFrames.of(1 + script.below(Handlers.MAX_PIECE_BYTES))
                    : new Handlers.Chopper(this);
        }
        Probe probe = script.oneIn(2) ? new Probe(this, false) : new Handlers.Meddler(this);
        probes.add(probe);
        return probe;
    }
}
