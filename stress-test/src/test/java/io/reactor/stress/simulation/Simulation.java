package io.reactor.stress.simulation;

import io.reactor.base.Future;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.SimulatedLoop;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** One connection's life, decided by a seed: a stormy stretch, a calm one in which all that is owed must come, and an end. */
final class Simulation {
    static final String NO_MEMORY = "simulated lack of memory";
    private static final int MAX_TURNS_TO_SETTLE = 20_000;
    private static final List<Duration> DELAYS =
            List.of(Duration.ofMillis(1), Duration.ofMillis(150), Duration.ofMillis(600), Duration.ofSeconds(31));

    final Script script;
    /** Whether the connection was still sound after the storm, so that every byte had to arrive. */
    boolean survived;

    private final BufferAllocator allocator;
    private final Ledger ledger;
    private final Wire wire;
    private final BackEnd backEnd;
    private final SimulatedLoop loop;
    private final Application application;

    Simulation(long seed, BufferAllocator allocator) {
        this.allocator = allocator;
        script = new Script(seed);
        boolean framed = script.oneIn(3);
        int inputBytes = script.below(script.oneIn(12) ? 6_000 : 500);
        ledger = new Ledger(script, framed);
        wire = new Wire(script, framed ? inFrames(inputBytes) : Script.noise(0, inputBytes), ledger::peerReceives);
        int kind = script.below(4);
        script.note(List.of("edges", "levels", "completions", "completions").get(kind));
        backEnd = kind < 2 ? new ReadinessBackEnd(script, wire, kind == 0) : new CompletionBackEnd(script, wire);
        loop = new SimulatedLoop(backEnd.driver(), allocator, script.oneIn(4) ? 40_000 : 0);
        application = new Application(script, loop, ledger, inputBytes, framed);
    }

    void run() throws IOException {
        long usedBefore = allocator.stats().usedBytes();
        open();
        storm();
        if (!script.oneIn(4)) {
            calm();
        }
        end();
        script.check(allocator.stats().usedBytes() == usedBefore, "no buffer leaks");
    }

    long wholeWrites() {
        return ledger.wholeWrites();
    }

    private MemorySegment inFrames(int payloadBytes) {
        var frames = ByteBuffer.allocate(5 * payloadBytes);
        for (int at = 0, length; at < payloadBytes; at += length) {
            length = Math.min(script.size(), payloadBytes - at);
            frames.putInt(length).put(Script.noise(at, length).asByteBuffer());
        }
        return MemorySegment.ofBuffer(frames.flip());
    }

    private void open() throws IOException {
        boolean client = script.oneIn(3);
        script.note(client ? "client" : "accepted");
        var spec = ChannelSpec.of(client ? ChannelKind.CLIENT : ChannelKind.ACCEPTED)
                .withInitializer(application::build)
                .withOption(ChannelOption.PAUSE_ON_BACKLOG, script.oneIn(2));
        if (!script.oneIn(4)) {
            spec = spec.withOption(ChannelOption.WATER_MARKS, application.anyMarks());
        }
        if (script.oneIn(8)) {
            spec = spec.withOption(ChannelOption.WRITE_LIMIT_BYTES, 4_000L);
        }
        if (client) {
            Future<Channel> connecting = loop.connect(Wire.ADDRESS, spec, application);
            ledger.watch(connecting, () -> ledger.failureReported |= !connecting.isSuccess());
            turn();
        } else {
            loop.accept(backEnd.driver().open(Wire.ADDRESS, false), spec, application);
        }
    }

    private void storm() {
        boolean mayReset = script.oneIn(4);
        for (int steps = 10 + script.below(70); steps > 0 && script.violation() == null; steps--) {
            switch (script.below(12)) {
                case 0, 1 -> wire.peerSends(script.size());
                case 2, 3 -> wire.peerReads(script.size() * 4);
                case 4, 5 -> application.act("a task");
                case 6 -> {
                    if (script.oneIn(8)) {
                        wire.peerEnds();
                    } else if (mayReset && script.oneIn(4)) {
                        wire.peerResets();
                    } else if (script.oneIn(3)) {
                        pass(script.pick(DELAYS));
                    }
                }
                default -> turn();
            }
        }
    }

    private void calm() {
        script.note("calm");
        wire.peerReads(Integer.MAX_VALUE);
        script.calm = true;
        application.pauses.resumeAll();
        wire.peerSends(Integer.MAX_VALUE);
        settle();
        // A receive that lacked memory is tried again by a timer.
        pass(Duration.ofMillis(100));
        settle();
        Channel channel = application.channel;
        if (channel.isActive() && !wire.broken) {
            script.check(application.edge.receivedBytes == wire.arrivedBytes(), "reading goes on after the last pause");
            script.check(
                    application.inputBytes - application.sink.receivedBytes <= application.unfinishedBytes(),
                    "decoders go on after the last pause");
            survived = !application.mayHaveEnded;
        }
        if (survived) {
            ledger.checkAllSent();
            script.check(channel.isWritable(), "a drained channel is writable");
            script.check(application.edge.heardWritable, "handlers hear that the channel is writable again");
        }
        wire.peerEnds();
        settle();
        script.check(!channel.isOpen() || application.sink.sawEnd, "the end of input arrives");
        script.check(!application.edge.inBatch, "each batch of reads is completed");
    }

    private void end() {
        Channel channel = application.channel;
        if (!channel.isOpen() && !application.mayHaveEnded && !application.edge.closePassed) {
            settle();
            script.check(ledger.failureReported, "a channel does not close without a reason");
            if (channel.closeCause() instanceof SocketException cause && !(cause instanceof ConnectException)) {
                script.check(
                        application.edge.receivedBytes == wire.arrivedBytes(), "what came before a reset is delivered");
            }
        }
        script.note("the end");
        ledger.noteEndRequested();
        if (script.oneIn(2)) {
            channel.close();
            // Each may have seen progress, until the window is full.
            for (int i = 0; i < 4; i++) {
                settle();
                pass(Duration.ofSeconds(31));
            }
            settle();
            script.check(channel.closeFuture().isDone(), "a close ends, whatever the peer does");
        }
        ledger.watch(loop.shutdownGracefully(Duration.ofSeconds(1)), () -> {});
        for (int i = 0; i < 3; i++) {
            turn();
            settle();
            pass(Duration.ofSeconds(1));
        }
        script.check(loop.isTerminated(), "the loop ends by its deadline");
        application.act("a loop that has ended");
        script.check(wire.closed == wire.opened, "no socket leaks");
        script.check(!application.hasHandlersLeft(), "every handler is removed");
        ledger.checkAtTheEnd(wire.endSent);
    }

    private void pass(Duration time) {
        script.note("time passes:", time);
        loop.passTime(time.toNanos());
    }

    private void turn() {
        application.pauses.noteBetweenTurns();
        loop.turnOnce();
        application.pauses.leftoversMayCome &= !loop.wouldSleep();
    }

    /** Turns only while a real loop would be awake, so that a lost event shows as work that is never done. */
    private void settle() {
        for (int turns = 0; !loop.isTerminated() && (!loop.wouldSleep() || backEnd.hasEvents()); turns++) {
            if (turns == MAX_TURNS_TO_SETTLE) {
                script.check(false, "the loop does not spin");
                return;
            }
            turn();
        }
    }
}
