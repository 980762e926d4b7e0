package io.reactor.channel.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LoopMeterTest {
    private static final long SECOND = 1_000_000_000;

    private final LoopMeter meter = new LoopMeter(0);

    @Test
    void busyShareFollowsASteadyLoadAndForgetsIt() {
        for (long now = 0; now < 30 * SECOND; now += SECOND / 10) {
            meter.turnEnded(now, now + SECOND / 40);
            assertEquals(0.25, meter.snapshot(now + SECOND / 10, 0).busyShare(), 0.01);
        }
        assertEquals(Duration.ofMillis(25), meter.snapshot(30 * SECOND, 0).longestTurn());
        assertEquals(0, meter.snapshot(41 * SECOND, 0).busyShare());
        assertEquals(Duration.ZERO, meter.snapshot(41 * SECOND, 0).longestTurn());
    }

    @Test
    void timeToSpareFollowsTheLoadWithinMillisecondsAndOutlastsABurst() {
        long millisecond = SECOND / 1000;
        meter.turnEnded(60 * SECOND, 60 * SECOND + millisecond);
        assertTrue(meter.hasTimeToSpare());
        meter.turnEnded(60 * SECOND + millisecond, 60 * SECOND + 5 * millisecond);
        assertTrue(meter.hasTimeToSpare());
        meter.turnEnded(60 * SECOND + 5 * millisecond, 60 * SECOND + 20 * millisecond);
        assertFalse(meter.hasTimeToSpare());

        meter.turnEnded(60 * SECOND + 20 * millisecond, 120 * SECOND);
        meter.turnEnded(120 * SECOND + 20 * millisecond, 120 * SECOND + 21 * millisecond);
        assertTrue(meter.hasTimeToSpare());
    }

    @Test
    void aLongTurnCountsWhileUnderWayAndThenFades() {
        meter.turnStarted(SECOND);
        assertEquals(Duration.ofSeconds(19), meter.snapshot(20 * SECOND, 0).longestTurn());
        assertEquals(1, meter.snapshot(20 * SECOND, 0).busyShare());
        meter.turnEnded(SECOND, 21 * SECOND);
        assertEquals(Duration.ofSeconds(20), meter.snapshot(24 * SECOND, 0).longestTurn());
        assertEquals(5.0 / 8, meter.snapshot(24 * SECOND, 0).busyShare(), 0.01);
    }
}
