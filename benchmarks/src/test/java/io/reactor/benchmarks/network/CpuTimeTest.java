package io.reactor.benchmarks.network;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CpuTimeTest {
    @Test
    void cpuTimeIsFoundBehindAnyProcessName() {
        assertEquals(
                new CpuTime(2.5, 3.25), CpuTime.parse("7 (a) b) S 1 7 7 0 -1 4194304 10 11 12 13 250 75 16 17 20"));
    }
}
