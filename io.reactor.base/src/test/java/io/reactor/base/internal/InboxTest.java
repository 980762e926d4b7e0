package io.reactor.base.internal;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.ExecutorFixture;
import io.reactor.base.Future;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class InboxTest extends ExecutorFixture {
    private final Inbox inbox = new Inbox();
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();

    @Test
    void onlyTheFirstJobWakesASleeper() {
        assertTrue(inbox.trySleep());
        assertFalse(inbox.hasTasks());
        assertEquals(Inbox.Offer.WAKE, offer(() -> {}));
        assertEquals(Inbox.Offer.ACCEPTED, offer(() -> {}));
        inbox.markAwake();
        assertFalse(inbox.trySleep());
        inbox.drainTo(tasks);
        assertTrue(inbox.trySleep());
        inbox.markAwake();
        assertEquals(Inbox.Offer.ACCEPTED, offer(() -> {}));
    }

    @Test
    void staysClosed() {
        inbox.close(tasks);
        inbox.markAwake();
        inbox.drainTo(tasks);
        assertFalse(inbox.trySleep());
        assertEquals(Inbox.Offer.REJECTED, offer(() -> {}));
        assertTrue(inbox.isClosed() && tasks.isEmpty());
    }

    @Test
    void deliversEachAcceptedJobOnceAndInOrderWhileProducersRaceWithClose() throws Exception {
        var wakeUps = new Semaphore(0);
        var accepted = new int[4];
        var delivered = new int[4];
        Future<?> consumer = executor.submit(() -> {
            while (Arrays.stream(delivered).sum() < 200_000) {
                assertTrue(!inbox.trySleep() || wakeUps.tryAcquire(20, SECONDS), "A wake-up was lost");
                inbox.drainTo(tasks);
                runJobs();
            }
            inbox.close(tasks);
            runJobs();
            return true;
        });
        race(4, producer -> {
            for (int i : upTo(100_000)) {
                Inbox.Offer offer = offer(() -> assertEquals(i, delivered[producer]++));
                accepted[producer] += offer == Inbox.Offer.REJECTED ? 0 : 1;
                if (offer == Inbox.Offer.WAKE) {
                    wakeUps.release();
                }
            }
        });
        consumer.await();
        assertArrayEquals(accepted, delivered);
        assertEquals(0, wakeUps.availablePermits());
    }

    private Inbox.Offer offer(Runnable task) {
        return inbox.offer(task);
    }

    private void runJobs() {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }
}
