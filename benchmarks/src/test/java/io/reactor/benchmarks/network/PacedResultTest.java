package io.reactor.benchmarks.network;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.benchmarks.load.Latencies;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class PacedResultTest {
    @Test
    void aFewBadRoundsAreShownButDecideNothing() {
        var result = new PacedResult(List.of(stalling(4, 10), stalling(3, 1)));
        assertEquals(List.of(50L, 50L), p99Micros(result));
        assertEquals("40 / 3 of 200 slices stalled, and the p99 of all replies is 2,001 / 50.0 µs", result.note());
    }

    @Test
    void stallsOfOneSideCountAgainstIt() {
        assertEquals(List.of(2001L, 50L), p99Micros(new PacedResult(List.of(stalling(20, 2), stalling(3, 1)))));
        assertEquals(List.of(50L, 2001L), p99Micros(new PacedResult(List.of(stalling(3, 1), stalling(20, 2)))));
    }

    private static List<Long> p99Micros(PacedResult result) {
        return result.sides().stream()
                .map(side -> Math.round(side.p99Micros().median()))
                .toList();
    }

    /** Replies take 50 µs, but for a tenth of those in a stalled slice. */
    private static Rounds stalling(int badRounds, int stalledSlicesInEach) {
        var rounds = new ArrayList<Round>();
        for (int round = 0; round < 20; round++) {
            var slices = new ArrayList<Histogram>();
            for (int i = 0; i < 10; i++) {
                var slice = new Histogram(3);
                slice.recordValueWithCount(50_000, 90);
                slice.recordValueWithCount(round < badRounds && i < stalledSlicesInEach ? 2_000_000 : 50_000, 10);
                slices.add(slice);
            }
            rounds.add(new Round(1000, 1, new CpuTime(1, 1), 0, new Latencies(slices)));
        }
        return new Rounds("a side", rounds);
    }
}
