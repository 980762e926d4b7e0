package io.reactor.benchmarks.report;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The last recorded result of each row, as a line of tab-separated values. */
public final class ResultFile {
    private static final String HEADING = "row\tdate\tmachine\tunit\tbetter\tnote"
            + "\tours\tsamples\tuser ns\tp50\tp99\tp99.9\trival\tsamples\tuser ns\tp50\tp99\tp99.9";
    private static final MathContext DIGITS = new MathContext(5);

    private final Path file;
    private final Map<String, Entry> entries = new TreeMap<>();

    /** A result, with when and on what it was measured. */
    record Entry(LocalDate date, String machine, Result result) {}

    public ResultFile(Path file) throws IOException {
        this.file = file;
        for (String line : Files.readAllLines(file).stream().skip(1).toList()) {
            Iterator<String> cells = List.of(line.split("\t", -1)).iterator();
            try {
                entries.put(cells.next(), readEntry(cells));
            } catch (RuntimeException e) {
                throw new IOException("Cannot read this line of " + file + ": " + line, e);
            }
        }
    }

    public void put(Row row, Result result, String machine) throws IOException {
        entries.put(row.name(), new Entry(LocalDate.now(ZoneOffset.UTC), machine, result));
        save();
    }

    /** Forgets a row that has failed, so that no old figure stands in for it. */
    public void remove(Row row) throws IOException {
        entries.remove(row.name());
        save();
    }

    /** Returns what there is for these rows, by name and in their order. */
    Map<String, Entry> entriesOf(List<? extends Row> rows) {
        var found = new LinkedHashMap<String, Entry>();
        for (Row row : rows) {
            Entry entry = entries.get(row.name());
            if (entry != null) {
                found.put(row.name(), entry);
            }
        }
        return found;
    }

    private static Entry readEntry(Iterator<String> cells) {
        LocalDate date = LocalDate.parse(cells.next());
        String machine = cells.next();
        var unit = new Unit(cells.next(), cells.next().equals("more"));
        String note = cells.next();
        return new Entry(date, machine, new Result(unit, readSide(cells), readSide(cells), note));
    }

    private static Side readSide(Iterator<String> cells) {
        return new Side(
                cells.next(),
                readSamples(cells.next()),
                Double.parseDouble(cells.next()),
                Double.parseDouble(cells.next()),
                readSamples(cells.next()),
                Double.parseDouble(cells.next()));
    }

    private static Samples readSamples(String cell) {
        return Samples.of(List.of(cell.split(" ", -1)), Double::parseDouble);
    }

    private void save() throws IOException {
        var lines = new ArrayList<>(List.of(HEADING));
        entries.forEach((name, entry) -> lines.add(line(name, entry)));
        Files.write(file, lines);
    }

    private static String line(String name, Entry entry) {
        Result result = entry.result();
        return String.join(
                "\t",
                name,
                entry.date().toString(),
                entry.machine(),
                result.unit().label(),
                result.unit().moreIsBetter() ? "more" : "less",
                result.note(),
                cells(result.ours()),
                cells(Objects.requireNonNull(result.rival(), "A one-sided result is never recorded")));
    }

    private static String cells(Side side) {
        return String.join(
                "\t",
                side.label(),
                numbers(side.samples()),
                number(side.userNanos()),
                number(side.p50Micros()),
                numbers(side.p99Micros()),
                number(side.p999Micros()));
    }

    private static String numbers(Samples samples) {
        return samples.values().stream().map(ResultFile::number).collect(Collectors.joining(" "));
    }

    private static String number(double value) {
        return Double.isFinite(value) ? new BigDecimal(value, DIGITS).toPlainString() : Double.toString(value);
    }
}
