package io.reactor.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.reactor.base.Promise;
import io.reactor.base.internal.DefaultPromise;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** In all the races, an outcome that is not listed fails. */
public final class PromiseRaces {
    private PromiseRaces() {}

    @JCStressTest
    @State
    @Outcome(
            id = {"true, false, true", "false, true, false"},
            expect = ACCEPTABLE,
            desc = "One wins, for good")
    public static class SuccessAgainstCancel {
        private final Promise<String> promise = new DefaultPromise<>(null);

        @Actor
        public void succeed(ZZZ_Result result) {
            result.r1 = promise.trySuccess("value");
        }

        @Actor
        public void cancel(ZZZ_Result result) {
            result.r2 = promise.cancel(false);
        }

        @Arbiter
        public void look(ZZZ_Result result) {
            result.r3 = promise.isSuccess();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "Each listener runs once, and sees what came before the result")
    public static class ListenersAgainstCompletion {
        private final Promise<String> promise = new DefaultPromise<>(null);
        private final AtomicInteger calls = new AtomicInteger();
        private final AtomicInteger seen = new AtomicInteger();
        private int writtenBefore;

        @Actor
        public void listenAndComplete() {
            listen();
            writtenBefore = 1;
            promise.trySuccess("value");
        }

        @Actor
        public void listen() {
            promise.addListener(_ -> {
                calls.incrementAndGet();
                seen.addAndGet(writtenBefore);
            });
        }

        @Arbiter
        public void count(II_Result result) {
            result.r1 = calls.get();
            result.r2 = seen.get();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "7", expect = ACCEPTABLE, desc = "The waiter is woken")
    public static class WaiterAgainstCompletion {
        private final Promise<Integer> promise = new DefaultPromise<>(null);

        @Actor
        public void complete() {
            promise.trySuccess(7);
        }

        @Actor
        public void await(I_Result result) {
            try {
                result.r1 = promise.await(Duration.ofSeconds(20));
            } catch (InterruptedException | TimeoutException e) {
                throw new AssertionError("The waiter was not woken", e);
            }
        }
    }
}
