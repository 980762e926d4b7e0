package io.reactor.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    private static final Unit RATE = new Unit("per s", true);
    private static final Row FAST = new Plain("fast", "some work", Goal.TWICE);
    private static final Row SMALL = new Plain("small", "other work", Goal.LEVEL);

    private Path page;
    private Path data;

    private record Plain(String name, String work, Goal goal) implements Row {}

    @BeforeEach
    void startEmpty(@TempDir Path folder) throws IOException {
        page = Files.writeString(
                folder.resolve("page.md"),
                "above\n<!-- results: written by ./bench -->\nstale\n<!-- end of results -->\nbelow\n");
        data = Files.writeString(folder.resolve("results.tsv"), "");
    }

    @Test
    void recordingOneRowKeepsTheOthersAndTheProse() throws Exception {
        new ResultFile(data).put(FAST, result(RATE, 300, 100), "one machine.");
        new ResultFile(data).put(SMALL, result(Unit.cost("bytes"), 200, 100), "another machine.");
        String text = writePage();
        assertTrue(text.startsWith("above\n") && text.endsWith("-->\nbelow\n"), text);
        assertFalse(text.contains("stale"), text);
        assertTrue(text.contains("| fast | 3.00× | 2× | met | 300 / 100 per s |"), text);
        assertTrue(text.contains("| small | 0.50× | 1× | **behind** | 200 / 100 bytes |"), text);
        assertTrue(text.contains("one machine.") && text.contains("another machine."), text);
        assertEquals(text, writePage());
        String chart = Files.readString(page.resolveSibling("performance.svg"));
        assertTrue(chart.contains(">0.50×<"), chart);
        assertTrue(
                chart.contains("class='behind' x='275.0' y='105.0' width='85.0'"), "a bar of one doubling, left of 1×");
    }

    @Test
    void aFailedRowShowsNoOldFigure() throws IOException {
        new ResultFile(data).put(FAST, result(RATE, 300, 100), "a machine.");
        new ResultFile(data).remove(FAST);
        assertTrue(writePage().contains("| fast | - | 2× | **not measured** |"));
    }

    @Test
    void aPageWithoutMarkersIsLeftAlone() throws IOException {
        Files.writeString(page, "prose");
        assertThrows(IOException.class, this::writePage);
        assertEquals("prose", Files.readString(page));
    }

    @Test
    void onlyAGoalThatIsReachedCountsAsMet() {
        assertEquals(Verdict.MET, Verdict.of(result(RATE, 200, 100), Goal.TWICE));
        assertEquals(Verdict.MISSED, Verdict.of(result(RATE, 199, 100), Goal.TWICE));
        assertEquals(Verdict.LEVEL, Verdict.of(result(RATE, 97, 100), Goal.LEVEL));
        assertEquals(Verdict.BEHIND, Verdict.of(result(RATE, 94, 100), Goal.LEVEL));
        assertEquals(Verdict.MET, Verdict.of(costing(30), Goal.LEAN));
        assertEquals(Verdict.MISSED, Verdict.of(costing(40), Goal.LEAN));
        assertEquals(P99Verdict.NOT_BEHIND, P99Verdict.of(costing(104)));
        assertEquals(P99Verdict.BEHIND, P99Verdict.of(costing(106)));
    }

    @Test
    void roundsThatDisagreeGiveNoVerdictEitherWay() throws IOException {
        assertShows("| **behind** |", rounds(0.8, 0.9, 0.9, 0.9, 0.99));
        assertShows("| **perhaps behind** |", rounds(0.8, 0.9, 0.9, 0.9, 1.01));
        assertShows("| met, **p99 behind** |", rounds(1.01, 1.1, 1.1, 1.1, 1.2));
        assertShows("| **perhaps met**, **p99 perhaps behind** |", rounds(0.94, 1.1, 1.1, 1.1, 1.2));
        assertShows("| 1.10 / 1.00 = 1.10 ±10% |", rounds(0.98, 1.1, 1.1, 1.1, 1.2));
        assertShows("behind in 0, and perhaps in 1 more", rounds(0.98, 1.1, 1.1, 1.1, 1.2));
    }

    private void assertShows(String expected, Result result) throws IOException {
        new ResultFile(data).put(SMALL, result, "a machine.");
        String text = writePage();
        assertTrue(text.contains(expected), text);
    }

    /** Returns a result in which both our rate and our p99 are these multiples of the rival's. */
    private static Result rounds(Double... multiples) {
        var ours = new Samples(List.of(multiples));
        var theirs = Samples.of(ours.values(), _ -> 1);
        return new Result(RATE, new Side("ours", ours, 1, 1, ours, 1), new Side("theirs", theirs, 1, 1, theirs, 1), "");
    }

    private String writePage() throws IOException {
        Page.write(page, List.of(FAST, SMALL), new ResultFile(data));
        return Files.readString(page);
    }

    private static Result result(Unit unit, double ours, double theirs) {
        return new Result(unit, new Side("ours", Samples.of(ours)), new Side("theirs", Samples.of(theirs)), "");
    }

    /** Returns a level result in which our user CPU and latency are this share of the rival's. */
    private static Result costing(double percent) {
        var level = Samples.of(1);
        return new Result(
                RATE,
                new Side("ours", level, percent, percent, Samples.of(percent), percent),
                new Side("theirs", level, 100, 100, Samples.of(100), 100),
                "");
    }
}
