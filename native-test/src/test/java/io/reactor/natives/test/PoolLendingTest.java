package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.ChannelPool.Lease;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolLendingTest extends PoolContract {
    @Test
    void aConnectionIsLentAgainUnlessItIsDiscarded() throws Exception {
        ChannelPool pool = pool(settings -> settings);
        Lease lease = done(pool.acquire());
        Channel first = lease.channel();
        lease.close();
        lease.close();
        lease.discard();
        assertThrows(IllegalStateException.class, lease::channel);
        assertEquals(new ChannelPool.Stats(1, 0, 0, 0, 1, 0, 0), pool.stats());
        Lease again = done(pool.acquire());
        assertSame(first, again.channel());
        again.discard();
        done(first.closeFuture());
        assertNotSame(first, borrowOnce(pool));
    }

    @Test
    void aDetachedConnectionFreesItsPlaceAndOutlivesThePool() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(1));
        Lease lease = done(pool.acquire());
        Future<Lease> waiting = pool.acquire();
        Channel detached = lease.detach();
        assertNotSame(detached, done(waiting).channel());
        lease.close();
        lease.discard();
        assertThrows(IllegalStateException.class, lease::detach);
        awaitCounts(pool, 0, 1, 0, 0);
        pool.close();
        done(detached.writeWithFuture(text("still open")));
    }

    @Test
    void aNewConnectionIsMadeOnRequestAndTakesAnIdleOnesPlaceIfItMust() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(2));
        Channel first = borrowOnce(pool);
        Lease second = done(pool.acquireNew());
        assertNotSame(first, second.channel());
        awaitCounts(pool, 1, 1, 0, 0);
        Lease third = done(pool.acquireNew());
        done(first.closeFuture());

        Future<Lease> ordinary = pool.acquire();
        Future<Lease> fourth = pool.acquireNew();
        awaitCounts(pool, 0, 2, 0, 2);
        second.close();
        done(fourth);
        assertEquals(4, pool.stats().connects());
        assertFalse(ordinary.isDone());
        Channel used = third.channel();
        third.close();
        assertSame(used, done(ordinary).channel());
    }

    @Test
    void aWaitForANewConnectionEndsByCancellingByAFailedConnectOrWithThePool() throws Exception {
        ChannelPool full = pool(settings -> settings.maxConnections(1).maxWaiters(1));
        done(full.acquire());
        assertTrue(full.acquireNew().cancel(false));
        Future<Lease> waiting = full.acquireNew();
        assertFails(RejectedExecutionException.class, full.acquire(), "waiters already");
        full.close();
        assertFails(RejectedExecutionException.class, waiting, "is closed");

        ChannelPool roomy = pool(settings -> settings);
        done(roomy.acquire());
        eventually("both are accepted", () -> served.members().size() == 2);
        done(listener.close());
        assertFails(ConnectException.class, roomy.acquireNew(), "refused");
    }

    @Test
    void anInterruptedBorrowerLeavesItsPlaceToOthers() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(1));
        Lease lease = done(pool.acquire());
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> pool.acquire().await());
        lease.close();
        assertEquals(new ChannelPool.Stats(1, 0, 0, 0, 1, 0, 0), pool.stats());
    }

    @Test
    void waitersAreBoundedAndServedInOrder() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(1).maxWaiters(2));
        Future<Lease> first = pool.acquire();
        Future<Lease> second = pool.acquire();
        Future<Lease> third = pool.acquire();
        assertFails(RejectedExecutionException.class, pool.acquire(), "2 waiters");
        done(first).close();
        assertFalse(third.isDone());
        done(second).discard();
        done(third);
        assertEquals(2, pool.stats().connects());
    }

    @Test
    void anAcquireTimesOutAndLeavesTheQueue() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(1).acquireTimeout(Duration.ofMillis(500)));
        done(pool.acquire());
        assertFails(TimeoutException.class, pool.acquire(), "500 ms", "leased=1");
        assertEquals(new ChannelPool.Stats(0, 1, 0, 0, 1, 0, 1), pool.stats());
    }

    @Test
    void aCancelledAcquireLeavesItsConnectionToOthers() throws Exception {
        Promise<Boolean> login = Promise.create();
        ChannelPool pool = pool(settings -> settings.maxConnections(1).setUp(_ -> login));
        assertTrue(pool.acquire().cancel(false));
        awaitCounts(pool, 0, 0, 1, 0);
        login.trySuccess(true);
        awaitCounts(pool, 1, 0, 0, 0);
    }

    @Test
    void aLongQueueOfBorrowersThatGiveBackAtOnceMakesNoDeepStack() throws Exception {
        int count = 20_000;
        ChannelPool pool = pool(settings -> settings.maxConnections(1).maxWaiters(count));
        Lease first = done(pool.acquire());
        var borrowed = new AtomicInteger();
        for (int i = 0; i < count; i++) {
            pool.acquire().addListener(lease -> {
                borrowed.incrementAndGet();
                lease.resultNow().close();
            });
        }
        first.close();
        awaitCounts(pool, 1, 0, 0, 0);
        assertEquals(count, borrowed.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBorrowerGetsAConnectionOnItsOwnLoop(boolean checked) throws Exception {
        EventLoopGroup three = group(settings -> settings.threads(3));
        ChannelPool pool = pool(
                new Bootstrap(three), settings -> checked ? settings.healthCheck(Channel::whenWritable) : settings);
        for (int round = 0; round < 3; round++) {
            var asked = new LinkedHashMap<EventLoop, Future<Future<Lease>>>();
            three.executors().forEach(loop -> asked.put(loop, loop.submit(pool::acquire)));
            var leases = new ArrayList<Lease>();
            for (var each : asked.entrySet()) {
                leases.add(done(done(each.getValue())));
                assertSame(each.getKey(), leases.getLast().channel().eventLoop());
            }
            leases.forEach(Lease::close);
        }
        assertEquals(3, pool.stats().connects());
    }

    @Test
    void closingFailsWaitersAndClosesEachConnectionOnceItIsNotLent() throws Exception {
        ChannelPool pool = pool(settings -> settings.maxConnections(1));
        Lease lease = done(pool.acquire());
        Channel lent = lease.channel();
        Future<Lease> waiting = pool.acquire();
        pool.close();
        assertFails(RejectedExecutionException.class, waiting, "is closed");
        assertFails(RejectedExecutionException.class, pool.acquire(), "is closed");
        letLoopTurn();
        assertTrue(lent.isActive());
        lease.close();
        done(lent.closeFuture());

        ChannelPool other = pool(settings -> settings);
        Channel idle = borrowOnce(other);
        other.close();
        done(idle.closeFuture());
    }

    @Test
    void whenTheLoopsEndNobodyIsLeftWaiting() throws Exception {
        ChannelPool busy = pool(settings -> settings.maxConnections(1));
        ChannelPool quiet = pool(settings -> settings);
        Lease lease = done(busy.acquire());
        borrowOnce(quiet);
        Future<Lease> waiting = busy.acquire();
        done(loops.shutdownGracefully(Duration.ZERO));
        assertFails(RejectedExecutionException.class, waiting);
        assertFails(RejectedExecutionException.class, quiet.acquire());
        lease.close();
        awaitCounts(busy, 0, 0, 0, 0);
        awaitCounts(quiet, 0, 0, 0, 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void manyThreadsNeverShareAConnectionNorLoseOne(boolean checked) throws Exception {
        int cap = 4;
        EventLoopGroup two = group(settings -> settings.threads(2));
        ChannelPool pool = pool(new Bootstrap(two), settings -> {
            settings.maxConnections(cap).maxIdleTime(Duration.ofMillis(1)).maxLifetime(Duration.ofMillis(20));
            return checked ? settings.healthCheck(Channel::whenWritable) : settings;
        });
        Set<Channel> inUse = ConcurrentHashMap.newKeySet();
        var borrowers = IntStream.range(0, 8)
                .mapToObj(seed -> inBackground(() -> {
                    var random = new Random(seed);
                    for (int i = 0; i < 500; i++) {
                        Future<Lease> asked = random.nextBoolean() ? pool.acquire() : done(two.submit(pool::acquire));
                        if (random.nextInt(4) > 0 || !asked.cancel(false)) {
                            Lease lease = done(asked);
                            assertTrue(inUse.add(lease.channel()));
                            ChannelPool.Stats now = pool.stats();
                            assertTrue(now.idle() + now.leased() + now.preparing() <= cap, now::toString);
                            LockSupport.parkNanos(1);
                            inUse.remove(lease.channel());
                            end(lease, random);
                        }
                    }
                    return null;
                }))
                .toList();
        for (var borrower : borrowers) {
            done(borrower);
        }
        awaitCounts(pool, 0, 0, 0, 0);
        eventually("all connections have closed", () -> served.members().isEmpty());
    }

    private static void end(Lease lease, Random random) {
        switch (random.nextInt(40)) {
            case 0 -> lease.discard();
            case 1 -> lease.channel().abort();
            default -> {}
        }
        lease.close();
    }
}
