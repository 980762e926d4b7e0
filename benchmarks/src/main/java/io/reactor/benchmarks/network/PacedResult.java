package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Latencies;
import io.reactor.benchmarks.report.Samples;
import io.reactor.benchmarks.report.Side;
import io.reactor.benchmarks.report.Table;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The figures of a row at a fixed rate. Other threads take a core for about 1% of the time, so the p99 of all replies
 * mostly tells which side was unlucky, and the sides are compared on the p99 of their usual slices. But the machine
 * stalls both alike: if one side stalls clearly more often, that is its own doing, and all replies count.
 */
record PacedResult(List<Rounds> contenders) {
    private static final Duration STALL = Duration.ofMillis(1);
    private static final int STANDARD_DEVIATIONS = 3;

    List<Side> sides() {
        boolean countsAll = oneSideStallsMore();
        return contenders.stream()
                .map(side ->
                        side.latency(countsAll ? Samples.of(side.latencies().micros(99)) : side.usualP99Micros()))
                .toList();
    }

    String note() {
        return "%s of %d slices stalled, and the p99 of all replies is %s µs%s"
                .formatted(
                        ofEach(latencies -> Long.toString(latencies.slicesOver(STALL))),
                        contenders.getFirst().latencies().slices().size(),
                        ofEach(latencies -> Table.number(latencies.micros(99))),
                        oneSideStallsMore() ? ", which is what is compared" : "");
    }

    /** Goes by rounds, because one spell of trouble stalls several slices in a row. */
    private boolean oneSideStallsMore() {
        double lead = 0;
        double variance = 0;
        for (int round = 0; round < contenders.getFirst().all().size(); round++) {
            double difference = stalls(contenders.getFirst(), round) - stalls(contenders.getLast(), round);
            lead += difference;
            variance += difference * difference;
        }
        return Math.abs(lead) > STANDARD_DEVIATIONS * Math.sqrt(variance);
    }

    private static double stalls(Rounds side, int round) {
        return (double) side.all().get(round).latencies().slicesOver(STALL);
    }

    private String ofEach(Function<Latencies, String> figure) {
        return contenders.stream().map(Rounds::latencies).map(figure).collect(Collectors.joining(" / "));
    }
}
