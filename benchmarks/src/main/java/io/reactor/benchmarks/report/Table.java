package io.reactor.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A Markdown table under a caption, padded so that it also reads well in a terminal. */
public final class Table {
    /** Stands in a cell that has no value. */
    public static final String NONE = "-";

    private final String caption;
    private final List<List<String>> lines = new ArrayList<>();

    public Table(String caption, String... headings) {
        this.caption = caption;
        lines.add(List.of(headings));
    }

    /** Formats with at least three significant digits. */
    public static String number(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    public static String ratio(double value) {
        return Double.isFinite(value) ? number(value) + "×" : NONE;
    }

    public void add(Object... cells) {
        lines.add(Stream.of(cells).map(Object::toString).toList());
    }

    /** Returns it without padding, so that one changed cell changes one line of a file. */
    String unpadded() {
        return toString().replaceAll(" +\\|", " |").replaceAll("-{4,}", "---");
    }

    @Override
    public String toString() {
        var widths = new int[lines.getFirst().size()];
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        var text = new StringBuilder(caption).append("\n\n");
        for (int row = 0; row < lines.size(); row++) {
            for (int column = 0; column < widths.length; column++) {
                String cell = lines.get(row).get(column);
                text.append("| ").append(cell).repeat(' ', widths[column] - cell.length() + 1);
            }
            text.append("|\n");
            if (row == 0) {
                for (int width : widths) {
                    text.append('|').repeat('-', width + 2);
                }
                text.append("|\n");
            }
        }
        return text.toString();
    }
}
