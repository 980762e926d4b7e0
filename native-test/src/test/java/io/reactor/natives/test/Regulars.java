package io.reactor.natives.test;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A well-behaved caller of each service, which keeps asking until it is closed, and must always be answered. */
final class Regulars implements AutoCloseable {
    /** Each has one connection that stays, and at times a second. */
    static final int MAX_CONNECTIONS = 2 * Service.ALL.size();

    private static final int MAX_MESSAGE_BYTES = 16 * Contract.KIB;
    private static final Duration PACE = Duration.ofMillis(100);

    private final Crowd crowd = new Crowd();
    private final java.util.concurrent.Future<?> asking;
    private final AtomicLong slowestNanos = new AtomicLong();
    private final Semaphore answers = new Semaphore(0);
    private volatile boolean leaving;

    /** With newcomers, every fourth question comes on a new connection. */
    Regulars(ServerProcess server, boolean newcomers) throws Exception {
        var connected = new CountDownLatch(Service.ALL.size());
        asking = Contract.inBackground(() -> {
            crowd.add(Service.ALL.size(), Service.ALL, (caller, service) -> {
                try {
                    caller.open(server, service);
                    caller.expectEcho(MAX_MESSAGE_BYTES);
                } finally {
                    connected.countDown();
                }
                keepAsking(server, caller, service, newcomers);
            });
            return null;
        });
        connected.await();
    }

    /** Waits for a few more answers, so that the server is tried in the state that it is in now. */
    void awaitAnswers() throws InterruptedException {
        answers.drainPermits();
        while (!asking.isDone() && !answers.tryAcquire(2 * Service.ALL.size(), 1, TimeUnit.SECONDS)) {
            // A caller that is not answered times out, and close reports it.
        }
    }

    /** Returns the longest that a connection that stays has waited for an answer. */
    Duration slowest() {
        return Duration.ofNanos(slowestNanos.get());
    }

    @Override
    public void close() throws IOException, ExecutionException {
        leaving = true;
        try (crowd) {
            asking.get();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void keepAsking(ServerProcess server, Caller caller, Service service, boolean newcomers)
            throws InterruptedException {
        var random = new Random(Service.ALL.indexOf(service));
        for (int asked = 1; !leaving; asked++) {
            Thread.sleep(PACE);
            try {
                long start = System.nanoTime();
                caller.expectEcho(1 + random.nextInt(MAX_MESSAGE_BYTES));
                slowestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
                answers.release();
                if (newcomers && asked % 4 == 0) {
                    visit(server, service);
                }
            } catch (IOException e) {
                throw new AssertionError("A well-behaved caller of " + service + " was not served: " + e, e);
            }
        }
    }

    static void visit(ServerProcess server, Service service) throws IOException {
        try (Caller newcomer = Caller.of(service)) {
            newcomer.open(server, service);
            newcomer.expectEcho(Contract.KIB);
        }
    }
}
