package io.reactor.benchmarks.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.benchmarks.report.Row;
import io.reactor.benchmarks.trial.NettyVariant;
import io.reactor.benchmarks.trial.NettyWinners;
import io.reactor.benchmarks.trial.TunedRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowsTest {
    private static final Path WINNERS = Path.of("netty-best.tsv");

    @Test
    void eachNamePicksItsOwnRowAlone() {
        for (Row row : Rows.all()) {
            assertEquals(List.of(row.name()), names(row.name()));
        }
        assertEquals(List.of("latency-frames", "latency-http"), names("latency"));
        assertThrows(IllegalArgumentException.class, () -> names("no such row"));
    }

    @Test
    void everyRowWithAChoiceHasAWinnerThatItAllows() throws IOException {
        var winners = new NettyWinners(WINNERS);
        String saved = Files.readString(WINNERS);
        for (Row row : Rows.all()) {
            if (row instanceof TunedRow tuned && tuned.choices().areSeveral()) {
                NettyVariant best = winners.of(tuned);
                assertTrue(
                        saved.contains(
                                "\n" + row.name() + "\t" + best.transport().name() + "\t"),
                        row.name());
            }
        }
    }

    private static List<String> names(String name) {
        return Rows.named(List.of(name)).stream().map(Row::name).toList();
    }
}
