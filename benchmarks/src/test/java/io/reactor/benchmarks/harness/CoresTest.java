package io.reactor.benchmarks.harness;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;

class CoresTest {
    @Test
    void coreListsHoldRangesAndSingleCores() {
        assertArrayEquals(new int[] {0, 1, 2, 5}, Cores.parse("0-2,5"));
    }
}
