package io.reactor.base.internal;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.ExecutorFixture;
import io.reactor.base.Future;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class InboxTest extends ExecutorFixture {
    private final Inbox inbox = new Inbox();
    private final JobList jobs = new JobList();

    @Test
    void onlyTheFirstJobWakesASleeper() {
        assertTrue(inbox.trySleep());
        assertFalse(inbox.hasJobs());
        assertEquals(Inbox.Offer.WAKE, offer(() -> {}));
        assertEquals(Inbox.Offer.ACCEPTED, offer(() -> {}));
        inbox.markAwake();
        assertFalse(inbox.trySleep());
        inbox.drainTo(jobs);
        assertTrue(inbox.trySleep());
        inbox.markAwake();
        assertEquals(Inbox.Offer.ACCEPTED, offer(() -> {}));
    }

    @Test
    void staysClosed() {
        inbox.close(jobs);
        inbox.markAwake();
        inbox.drainTo(jobs);
        assertFalse(inbox.trySleep());
        assertEquals(Inbox.Offer.REJECTED, offer(() -> {}));
        assertTrue(inbox.isClosed() && jobs.isEmpty());
    }

    @Test
    void deliversEachAcceptedJobOnceAndInOrderWhileProducersRaceWithClose() throws Exception {
        var wakeUps = new Semaphore(0);
        var accepted = new int[4];
        var delivered = new int[4];
        Future<?> consumer = executor.submit(() -> {
            while (Arrays.stream(delivered).sum() < 200_000) {
                assertTrue(!inbox.trySleep() || wakeUps.tryAcquire(20, SECONDS), "A wake-up was lost");
                inbox.drainTo(jobs);
                runJobs();
            }
            inbox.close(jobs);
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
        return inbox.offer(Job.of(task));
    }

    private void runJobs() {
        for (Job job = jobs.poll(); job != null; job = jobs.poll()) {
            job.run();
        }
    }
}
