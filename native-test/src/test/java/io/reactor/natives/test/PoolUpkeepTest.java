package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.ChannelPool.Lease;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** How a pool makes, checks and evicts connections. */
class PoolUpkeepTest extends PoolContract {
    @Test
    void theSetUpRunsOnceOnTheLoopBeforeTheFirstLoan() throws Exception {
        Promise<Boolean> login = Promise.create();
        var onLoop = new CopyOnWriteArrayList<Boolean>();
        ChannelPool pool = pool(settings -> settings.setUp(channel -> {
            onLoop.add(channel.eventLoop().inEventLoop());
            return login;
        }));
        Future<Lease> asked = pool.acquire();
        eventually("the set-up runs", () -> !onLoop.isEmpty());
        assertFalse(asked.isDone());
        login.trySuccess(true);
        done(asked).close();
        borrowOnce(pool);
        assertEquals(List.of(true), onLoop);
    }

    @Test
    void aSetUpThatFailsThrowsHangsOrLosesItsConnectionIsAFailedConnect() throws Exception {
        assertSetUpFails(_ -> failure("wrong password"), IOException.class, "wrong password");
        assertSetUpFails(_ -> null, NullPointerException.class);
        assertSetUpFails(_ -> Promise.create(), TimeoutException.class);
        assertSetUpFails(
                channel -> {
                    channel.abort();
                    return Promise.create();
                },
                ClosedChannelException.class);
    }

    @Test
    void failedConnectsBackOffAndThenRecover() throws Exception {
        var attemptNanos = new CopyOnWriteArrayList<Long>();
        Duration first = Duration.ofMillis(20);
        ChannelPool pool =
                pool(settings -> settings.backoff(first, Duration.ofSeconds(1)).setUp(channel -> {
                    attemptNanos.add(System.nanoTime());
                    return attemptNanos.size() <= 4 ? failure("down") : channel.whenWritable();
                }));
        for (int i = 0; i < 4; i++) {
            assertFails(IOException.class, pool.acquire(), "down");
        }
        borrowOnce(pool);
        for (int i = 0; i < 4; i++) {
            assertTrue(attemptNanos.get(i + 1) - attemptNanos.get(i) >= (first.toNanos() << i) / 2);
        }
        assertEquals(new ChannelPool.Stats(1, 0, 0, 0, 1, 4, 0), pool.stats());
    }

    @Test
    void whileConnectsFailAWaiterCanStillGetALentConnection() throws Exception {
        ChannelPool pool = pool(settings -> settings);
        Lease lease = done(pool.acquire());
        Channel lent = lease.channel();
        eventually("it is accepted", () -> served.members().size() == 1);
        done(listener.close());
        Future<Lease> waiting = pool.acquire();
        eventually("a connect fails", () -> pool.stats().failedConnects() > 0);
        lease.close();
        assertSame(lent, done(waiting).channel());
        done(waiting).discard();
        assertFails(ConnectException.class, pool.acquire(), "refused");
    }

    @Test
    void aConnectionThatFailsItsCheckIsReplaced() throws Exception {
        var healthy = new AtomicBoolean(true);
        ChannelPool pool = pool(settings -> settings.maxConnections(1)
                .healthCheck(channel -> healthy.get() ? channel.whenWritable() : failure("stale")));
        Channel first = borrowOnce(pool);
        assertSame(first, borrowOnce(pool));
        healthy.set(false);
        assertNotSame(first, borrowOnce(pool));
        done(first.closeFuture());
    }

    @Test
    void connectionsThatHaveDiedInSilenceAreReplacedInTimeForTheBorrower() throws Exception {
        ChannelPool pool =
                pool(settings -> settings.acquireTimeout(Duration.ofSeconds(2)).healthCheck(_ -> Promise.create()));
        var leases = new ArrayList<Lease>();
        for (int i = 0; i < 8; i++) {
            leases.add(done(pool.acquire()));
        }
        List<Channel> silent = leases.stream().map(Lease::channel).toList();
        leases.forEach(Lease::close);
        assertFalse(silent.contains(borrowOnce(pool)));
        for (Channel each : silent) {
            done(each.closeFuture());
        }
    }

    @Test
    void aHangingConnectDoesNotKeepAnIdleConnectionFromBeingChecked() throws Exception {
        var made = new AtomicInteger();
        ChannelPool pool = pool(settings -> settings.healthCheck(Channel::whenWritable)
                .setUp(channel -> made.incrementAndGet() == 1 ? channel.whenWritable() : Promise.create()));
        Lease lease = done(pool.acquire());
        Channel lent = lease.channel();
        Future<Lease> waiting = pool.acquire();
        lease.close();
        assertSame(lent, done(waiting).channel());
    }

    @Test
    void aConnectionWhosePeerHasEndedIsNotLentEvenIfAHandlerKeepsItOpen() throws Exception {
        var recorders = new CopyOnWriteArrayList<Recorder>();
        Bootstrap recording = client().pipeline(pipeline -> {
            recorders.add(new Recorder());
            pipeline.addLast(recorders.getLast());
        });
        ChannelPool pool = pool(recording, settings -> settings);
        Channel first = borrowOnce(pool);
        eventually("it is accepted", () -> served.members().size() == 1);
        served.close();
        recorders.getFirst().await("inputEnded");
        assertNotSame(first, borrowOnce(pool));
        done(first.closeFuture());
    }

    @Test
    void idleAndOldConnectionsAreEvictedButNeverWhileLent() throws Exception {
        Duration brief = Duration.ofMillis(20);
        for (ChannelPool pool :
                List.of(pool(settings -> settings.maxIdleTime(brief)), pool(settings -> settings.maxLifetime(brief)))) {
            borrowOnce(pool);
            Lease lease = done(pool.acquire());
            Channel channel = lease.channel();
            assertTrue(done(loops.schedule(channel::isActive, 3 * brief.toMillis(), TimeUnit.MILLISECONDS)));
            lease.close();
            done(channel.closeFuture());
            awaitCounts(pool, 0, 0, 0, 0);
        }
    }

    @Test
    void closingGivesUpConnectsAndSetUps() throws Exception {
        var recorder = new Recorder();
        ChannelPool connecting = ChannelPool.builder(
                        client(recorder), fullListener().getLocalSocketAddress())
                .build();
        ChannelPool settingUp = pool(settings -> settings.setUp(_ -> Promise.create()));
        List<Future<Lease>> asked = List.of(connecting.acquire(), settingUp.acquire());
        recorder.await("registered");
        eventually("one is connected", () -> served.members().size() == 1);
        for (ChannelPool pool : List.of(connecting, settingUp)) {
            pool.close();
            awaitCounts(pool, 0, 0, 0, 0);
        }
        asked.forEach(each -> assertFails(RejectedExecutionException.class, each, "is closed"));
        recorder.await("removed");
        eventually("it has closed", () -> served.members().isEmpty());
    }

    private void assertSetUpFails(Function<Channel, Future<?>> step, Class<? extends Throwable> type, String... words)
            throws Exception {
        var made = new CompletableFuture<Channel>();
        Duration timeout = type == TimeoutException.class ? Duration.ofMillis(50) : PATIENCE;
        ChannelPool pool = pool(settings -> settings.acquireTimeout(timeout).setUp(channel -> {
            made.complete(channel);
            return step.apply(channel);
        }));
        assertFails(type, pool.acquire(), words);
        done(done(made).closeFuture());
        awaitCounts(pool, 0, 0, 0, 0);
        assertEquals(1, pool.stats().failedConnects());
    }
}
