package io.reactor.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
    @Test
    void showsTheMedianAndHalfTheRange() {
        assertEquals(
                "1,000 ±15%",
                Samples.of(List.of(1200, 900, 1000), Integer::doubleValue).toString());
        assertEquals(
                "2.45 (1.00 to 9.00)",
                Samples.of(List.of(9, 1, 3, 2), Integer::doubleValue).toString());
    }

    @Test
    void swappingTheSidesGivesTheReciprocal() {
        var ours = new Samples(List.of(1.0, 4.0));
        var theirs = new Samples(List.of(2.0, 2.0));
        assertEquals(1, ours.over(theirs).median());
        assertEquals(1, theirs.over(ours).median());
    }

    /** The ranks are the critical values of a one-sided sign test at 5%. */
    @Test
    void moreSamplesLetMoreOfThemStray() {
        Map.of(1, 1, 2, 1, 5, 1, 8, 2, 15, 4, 20, 6).forEach((count, rank) -> {
            var samples = Samples.of(IntStream.rangeClosed(1, count).boxed().toList(), Integer::doubleValue);
            assertEquals((double) rank, samples.lowerBound());
            assertEquals(count + 1.0 - rank, samples.upperBound());
        });
    }
}
