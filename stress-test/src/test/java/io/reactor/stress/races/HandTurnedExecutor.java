package io.reactor.stress.races;

import io.reactor.base.internal.SerialExecutor;
import java.time.Duration;

/** The real executor, whose thread is whichever actor turns it. */
final class HandTurnedExecutor extends SerialExecutor {
    /** Set once the other actor has made its last call. */
    volatile boolean otherHasFinished;

    boolean sleptForEver;
    private volatile boolean woken;

    HandTurnedExecutor() {
        super(50);
    }

    void turnAndMaybeSleep() {
        adoptCurrentThread();
        turn(true);
    }

    void runToTheEnd() {
        adoptCurrentThread();
        shutdownGracefully(Duration.ZERO);
        while (!advanceShutdown()) {
            turn(false);
        }
        terminate();
    }

    @Override
    protected void await(long timeoutNanos) {
        if (timeoutNanos > 0) {
            Rendezvous.await(() -> woken || otherHasFinished);
            sleptForEver = !woken;
        }
    }

    @Override
    protected void wakeUp() {
        woken = true;
    }
}
