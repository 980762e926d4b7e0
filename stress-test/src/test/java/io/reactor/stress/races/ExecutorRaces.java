package io.reactor.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Inbox;
import java.util.ArrayDeque;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.LL_Result;
import org.openjdk.jcstress.infra.results.ZI_Result;

public final class ExecutorRaces {
    private ExecutorRaces() {}

    @JCStressTest
    @State
    @Outcome(id = "false, 1", expect = ACCEPTABLE, desc = "The loop sees the task or is woken")
    public static class TaskAgainstSleep {
        private final HandTurnedExecutor executor = new HandTurnedExecutor();
        private final Rendezvous start = new Rendezvous();
        private int runs;

        @Actor
        public void loop(ZI_Result result) {
            start.meet();
            executor.turnAndMaybeSleep();
            result.r1 = executor.sleptForEver;
            result.r2 = runs;
        }

        @Actor
        public void submit() {
            start.meet();
            executor.execute(() -> runs++);
            executor.otherHasFinished = true;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "One wake-up, and both tasks")
    public static class TwoWakers {
        private final Inbox inbox = new Inbox();
        private final AtomicInteger wakeUps = new AtomicInteger();

        public TwoWakers() {
            inbox.trySleep();
        }

        @Actor
        public void first() {
            wakeUps.addAndGet(inbox.offer(() -> {}) == Inbox.Offer.WAKE ? 1 : 0);
        }

        @Actor
        public void second() {
            first();
        }

        @Arbiter
        public void count(II_Result result) {
            result.r1 = wakeUps.get();
            result.r2 = inbox.drainTo(new ArrayDeque<>());
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"ran, cancelled", "ran, rejected", "rejected, rejected"},
            expect = ACCEPTABLE,
            desc = "What is accepted is settled")
    public static class TaskAndTimerAgainstShutdown {
        private final HandTurnedExecutor executor = new HandTurnedExecutor();
        private final Rendezvous start = new Rendezvous();
        private Future<?> task;
        private Future<?> timer;

        @Actor
        public void loop() {
            start.meet();
            executor.runToTheEnd();
        }

        @Actor
        public void submit() {
            start.meet();
            try {
                task = executor.submit(() -> {});
                timer = executor.schedule(() -> {}, 1, TimeUnit.HOURS);
            } catch (RejectedExecutionException expected) {
                // The future stays null.
            }
        }

        @Arbiter
        public void look(LL_Result result) {
            result.r1 = fateOf(task);
            result.r2 = fateOf(timer);
        }

        private static String fateOf(Future<?> future) {
            if (future == null) {
                return "rejected";
            }
            return future.isCancelled() ? "cancelled" : future.isSuccess() ? "ran" : "lost";
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The listener runs once, on the loop or else on the caller")
    public static class ListenerAgainstShutdown {
        private final HandTurnedExecutor executor = new HandTurnedExecutor();
        private final Rendezvous start = new Rendezvous();
        private final Promise<String> promise = executor.newPromise();
        private final AtomicInteger calls = new AtomicInteger();

        @Actor
        public void loop() {
            start.meet();
            executor.runToTheEnd();
        }

        @Actor
        public void complete() {
            promise.addListener(_ -> calls.incrementAndGet());
            start.meet();
            promise.trySuccess("value");
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = calls.get();
        }
    }
}
