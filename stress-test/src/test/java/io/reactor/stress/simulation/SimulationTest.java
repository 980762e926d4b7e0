package io.reactor.stress.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.BufferAllocator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
    private final PrintStream standardError = System.err;
    // The loop logs what a task throws, and goes on.
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
    private final BufferAllocator allocator =
            BufferAllocator.builder().leakCheck(BufferAllocator.LeakCheck.OFF).build();

    @BeforeEach
    void catchTheLog() {
        System.setErr(new PrintStream(logged, true, UTF_8));
    }

    @AfterEach
    void restore() {
        System.setErr(standardError);
        allocator.close();
    }

    @Test
    void everyPromiseHolds() {
        Long seed = Long.getLong("seed");
        if (seed != null) {
            run(seed);
        } else {
            runMany(0, 5_000);
        }
    }

    @Test
    @Tag("long")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyPromiseHoldsAMillionTimes() {
        runMany(Long.getLong("firstSeed", 0), Integer.getInteger("runs", 1_000_000));
    }

    @Test
    void aSeedReplaysItsRun() {
        for (int seed = 0; seed < 50; seed++) {
            assertEquals(run(seed).script.log(), run(seed).script.log());
        }
    }

    private void runMany(long firstSeed, int runs) {
        int survivors = 0;
        long wholeWrites = 0;
        for (int i = 0; i < runs; i++) {
            Simulation simulation = run(firstSeed + i);
            survivors += simulation.survived ? 1 : 0;
            wholeWrites += simulation.wholeWrites();
        }
        assertTrue(survivors > runs / 4 && survivors < runs / 2, "both outcomes must be common: " + survivors);
        assertTrue(wholeWrites > 5L * runs / 2, "too little was sent to prove anything: " + wholeWrites);
    }

    private Simulation run(long seed) {
        var simulation = new Simulation(seed, allocator);
        Script script = simulation.script;
        logged.reset();
        Throwable failure;
        try {
            simulation.run();
            script.check(
                    logged.toString(UTF_8).lines().allMatch(line -> line.endsWith(Simulation.NO_MEMORY)),
                    "the library logs no error of its own");
            failure = script.violation();
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
        if (failure != null) {
            throw new AssertionError(
                    "Broken: " + failure.getMessage()
                            + "\nReplay: ./test -pl stress-test -am -Dtest='SimulationTest#everyPromiseHolds'"
                            + " -Dsurefire.failIfNoSpecifiedTests=false -Dseed=" + seed + "\n" + script.log() + "\n"
                            + logged.toString(UTF_8),
                    failure);
        }
        return simulation;
    }
}
