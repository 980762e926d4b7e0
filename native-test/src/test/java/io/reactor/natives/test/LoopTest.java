package io.reactor.natives.test;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A loop serves everyone, and sleeps when it can. */
class LoopTest extends Contract {
    @Test
    void anIdleLoopSleeps() throws Exception {
        accept(ECHO).peer().expectEcho(noise(FLOOD_BYTES));
        loops.schedule(() -> {}, 1, HOURS);
        LoopThread.of(loops).assertGoesIdle();
    }

    @Test
    void aLongTimerSetLateInATurnDoesNotFireEarly() throws Exception {
        var waitedNanos = new CompletableFuture<Long>();
        onLoop(loops, () -> {
            for (long start = System.nanoTime(); System.nanoTime() - start < MILLISECONDS.toNanos(200); ) {
                Thread.onSpinWait();
            }
            long setAt = System.nanoTime();
            var timer = loops.schedule(() -> waitedNanos.complete(System.nanoTime() - setAt), 1000, MILLISECONDS);
            assertTrue(timer.getDelay(MILLISECONDS) > 900);
        });
        assertTrue(done(waitedNanos) >= MILLISECONDS.toNanos(1000));
    }

    @Test
    void loopsTakeTheGivenName() throws Exception {
        var names = new ArrayList<String>();
        for (EventLoop loop :
                group(settings -> settings.threads(2).threadName("edge")).executors()) {
            names.add(done(loop.submit(() -> Thread.currentThread().getName())));
        }
        assertEquals(List.of("edge-1", "edge-2"), names);
    }

    @Test
    void aBusyPollingLoopServesWithoutSleeping() throws Exception {
        EventLoopGroup polling = group(settings -> settings.busyPoll(true));
        dial(echoServer(polling)).expectEcho(noise(MIB));
        done(polling.schedule(() -> {}, 5, MILLISECONDS));
        LoopThread thread = LoopThread.of(polling);
        eventually("it is seen running with nothing to do", () -> {
            Thread.sleep(20);
            return !thread.isAsleep();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50, 99})
    void aTaskThatResubmitsItselfStarvesNobody(int ioPercent) throws Exception {
        EventLoop loop = group(settings -> settings.ioPercent(ioPercent)).next();
        var stop = new AtomicBoolean();
        for (Consumer<Runnable> submit : List.<Consumer<Runnable>>of(loop::execute, loop::executeAtTail)) {
            submit.accept(new Runnable() {
                @Override
                public void run() {
                    if (!stop.get()) {
                        submit.accept(this);
                    }
                }
            });
        }
        dial(echoServer(loop)).expectEcho(noise(256 * KIB));
        done(loop.schedule(() -> stop.set(true), 10, MILLISECONDS));
    }

    @Test
    void aLargerIoShareLeavesFewerTasksInATurn() throws Exception {
        assertTrue(tasksInOneTurn(99) < tasksInOneTurn(1));
    }

    @Test
    void aFloodingPeerStarvesNobody() throws Exception {
        Peer flooder = accept().peer();
        Peer other = accept(ECHO).peer();
        var stop = new AtomicBoolean();
        var flood = inBackground(() -> {
            var bytes = new byte[MIB];
            for (int i = 0; i < 4096 && !stop.get(); i++) {
                flooder.send(bytes);
            }
            return stop.get();
        });
        for (int i = 0; i < 20; i++) {
            other.expectEcho();
            letLoopTurn();
        }
        stop.set(true);
        assertTrue(done(flood));
    }

    @Test
    void tailTasksRunAfterTasksAndTheirWritesAreFlushed() throws Exception {
        Peer peer = accept(ChannelHandler.onRead((ctx, _) -> {
                    ctx.eventLoop().executeAtTail(() -> ctx.write(text("tail")));
                    ctx.eventLoop().execute(() -> ctx.write(text("task ")));
                    ctx.write(text("read "));
                }))
                .peer();
        letLoopTurn();
        peer.send("x");
        peer.expect("read task tail");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loopsRunOnTheCallersThreads(boolean virtual) throws Exception {
        Thread.Builder threads = virtual ? Thread.ofVirtual() : Thread.ofPlatform();
        EventLoopGroup own =
                group(settings -> settings.threadFactory(threads.name("mine").factory()));
        dial(echoServer(own)).expectEcho(noise(MIB));
        assertEquals("mine", done(own.submit(() -> Thread.currentThread().getName())));
    }

    @Test
    void signalsNeitherHurryNorHoldUpATimer() throws Throwable {
        Peer peer = accept(ECHO).peer();
        LoopThread thread = LoopThread.of(loops);
        thread.signal();
        long start = System.nanoTime();
        Future<Long> fired = loops.schedule(System::nanoTime, 200, MILLISECONDS);
        for (int signals = 0; !fired.isDone(); signals++) {
            assertTrue(signals < 300, "Each signal restarts the wait");
            thread.signal();
            Thread.sleep(10);
        }
        assertTrue(done(fired) - start >= MILLISECONDS.toNanos(200));
        peer.expectEcho();
    }

    @Test
    void aLeftoverInterruptNeitherSpinsNorCloses() throws Exception {
        Peer peer = accept(ChannelHandler.onRead((ctx, message) -> {
                    Thread.currentThread().interrupt();
                    ctx.write(message);
                }))
                .peer();
        peer.expectEcho(noise(MIB));
        LoopThread.of(loops).assertGoesIdle();
        peer.expectEcho();
    }

    @Test
    void endlessDelaysNeverFireAndBreakNothing() throws Exception {
        List<Future<?>> endless = Stream.of(TimeUnit.values())
                .<Future<?>>map(unit -> loops.schedule(() -> {}, Long.MAX_VALUE, unit))
                .toList();
        loops.schedule(() -> {}, Long.MAX_VALUE / 2, TimeUnit.NANOSECONDS);
        done(loops.schedule(() -> {}, 10, MILLISECONDS));
        LoopThread.of(loops).assertGoesIdle();
        accept(ECHO).peer().expectEcho();
        assertTrue(endless.stream().noneMatch(Future::isDone));
    }

    /** Queues tasks of a millisecond each, and counts those that run before the turn ends. */
    private int tasksInOneTurn(int ioPercent) throws Exception {
        EventLoop loop = group(settings -> settings.ioPercent(ioPercent)).next();
        var ran = new AtomicInteger();
        var counted = new CompletableFuture<Integer>();
        Channel listener = listen(new ServerBootstrap(loop)
                .childPipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead((_, _) -> {
                    Thread.sleep(10);
                    for (int i = 0; i < 20; i++) {
                        loop.submit(() -> {
                            Thread.sleep(1);
                            return ran.incrementAndGet();
                        });
                    }
                    loop.executeAtTail(() -> counted.complete(ran.get()));
                }))));
        dial(listener).send("x");
        return done(counted);
    }
}
