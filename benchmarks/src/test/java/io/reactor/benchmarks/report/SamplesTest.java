package io.reactor.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class SamplesTest {
    @Test
    void showsTheMedianAndHalfTheRange() {
        assertEquals(
                "1,000 ±15%",
                Samples.of(List.of(1200, 900, 1000), Integer::doubleValue).toString());
        assertEquals(
                "2.50 (1.00 to 9.00)",
                Samples.of(List.of(9, 1, 3, 2), Integer::doubleValue).toString());
    }
}
