package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.micro.MicroRow;
import io.reactor.benchmarks.report.Row;
import io.reactor.benchmarks.startup.FootprintRows;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/** Every row, in the table's order. Neighbours that start the same two processes share them. */
public final class Rows {
    private Rows() {}

    public static List<Row> all() {
        return Stream.of(
                        FrameRows.all(),
                        SocketRows.all(),
                        InterfaceRows.all(),
                        HttpRows.all(),
                        WebSocketRows.all(),
                        SetupRows.all(),
                        TlsRows.all(),
                        List.of(FrameRows.IDLE_MEMORY),
                        TlsRows.idleMemory(),
                        FootprintRows.all(),
                        MicroRow.ALL)
                .<Row>flatMap(List::stream)
                .toList();
    }

    /** Returns the row of each name, or else those whose names contain it. With no names, it returns all. */
    public static List<Row> named(List<String> names) {
        List<Row> all = all();
        var chosen = new HashSet<String>();
        for (String name : names) {
            List<String> matches = all.stream()
                    .map(Row::name)
                    .filter(each -> each.contains(name))
                    .toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException("No row has '" + name + "' in its name. See ./bench --list.");
            }
            chosen.addAll(matches.contains(name) ? List.of(name) : matches);
        }
        return all.stream()
                .filter(row -> names.isEmpty() || chosen.contains(row.name()))
                .toList();
    }
}
