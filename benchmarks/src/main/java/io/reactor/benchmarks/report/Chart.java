package io.reactor.benchmarks.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bar for each row, from 1× to its ratio on a log scale, as SVG. It has its own ground, in light or dark. */
final class Chart {
    private static final int WIDTH = 950;
    private static final int NAMES_END = 170;
    private static final int PLOT_START = 190;
    private static final int PIXELS_PER_DOUBLING = 85;
    private static final double LEAST = 0.25;
    private static final double MOST = 8;
    private static final int RATIOS_END = 670;
    private static final int TOP = 84;
    private static final int LINE = 18;
    private static final String STYLE = """
            <style>
            text { font: 12px system-ui, sans-serif; fill: #1f2328 }
            .title { font-size: 15px; font-weight: 600 }
            .ground { fill: #ffffff } .stripe { fill: #f3f5f7 } .grid { fill: #d0d7de } .ink { fill: #1f2328 }
            .met { fill: #2f7ed8 } .level { fill: #8c959f } .missed { fill: #e3a008 } .behind { fill: #d1242f }
            .unclear { fill: #a475f9 }
            @media (prefers-color-scheme: dark) {
              text, .ink { fill: #e6edf3 }
              .ground { fill: #0d1117 } .stripe { fill: #161b22 } .grid { fill: #30363d }
              .missed { fill: #b98300 } .behind { fill: #f85149 }
            }
            </style>
            """;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String of(List<? extends Row> rows, Map<String, Result> results) {
        var chart = new Chart();
        int bottom = TOP + rows.size() * LINE;
        int height = bottom + 2 * LINE;
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'>",
                WIDTH, height);
        chart.svg.append(STYLE);
        chart.box("ground", 0, WIDTH, height / 2.0, height);
        chart.legend();
        for (int i = 0; i < rows.size(); i += 2) {
            chart.box("stripe", 0, WIDTH, middleOf(i), LINE);
        }
        chart.scale(bottom);
        for (int i = 0; i < rows.size(); i++) {
            chart.row(rows.get(i), results.get(rows.get(i).name()), middleOf(i));
        }
        return chart.svg + "</svg>\n";
    }

    private void legend() {
        add("<text class='title' x='16' y='24'>How many times better io.reactor does than its rival</text>");
        int x = 16;
        int y = 46;
        for (Verdict verdict : Verdict.values()) {
            box(verdict.word, x, x + 12, y, 12);
            text(x + 18, y, "start", verdict.word);
            x += 80;
        }
        goalMark(x + 6, y);
        text(x + 18, y, "start", "goal");
        box("ink", x + 70, x + 94, y, 1);
        text(x + 100, y, "start", "range of the rounds");
    }

    private void scale(int bottom) {
        for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
            box(ratio == 1 ? "ink" : "grid", x(ratio) - 0.5, x(ratio) + 0.5, (TOP + bottom) / 2.0, bottom - TOP);
            String label = Goal.times(ratio).toString();
            text(x(ratio), TOP - 10, "middle", label);
            text(x(ratio), bottom + 12, "middle", label);
        }
    }

    private void row(Row row, @Nullable Result result, double y) {
        text(NAMES_END, y, "end", row.name());
        String words = "not measured";
        if (result != null) {
            Samples ratios = result.ratios();
            Verdict verdict = Verdict.of(result, row.goal());
            box(verdict.word, x(1), x(ratios.median()), y, 12);
            box("ink", x(ratios.min()), x(ratios.max()), y, 1);
            text(RATIOS_END, y, "end", Table.ratio(ratios.median()));
            box(verdict.word, RATIOS_END + 8, RATIOS_END + 14, y, 12);
            P99Verdict p99 = P99Verdict.of(result);
            words = verdict.describe(result, row.goal()) + (p99 == P99Verdict.NOT_BEHIND ? "" : ", " + p99.words);
        }
        goalMark(x(row.goal().ratio()), y);
        text(RATIOS_END + 20, y, "start", words);
    }

    private static double middleOf(int line) {
        return TOP + (line + 0.5) * LINE;
    }

    private static double x(double ratio) {
        return PLOT_START + PIXELS_PER_DOUBLING * Math.log(Math.clamp(ratio, LEAST, MOST) / LEAST) / Math.log(2);
    }

    private void goalMark(double x, double y) {
        add("<path class='ink' d='M%.1f %.1f l4 4 -4 4 -4 -4z'/>", x, y - 4);
    }

    private void box(String style, double oneX, double otherX, double middleY, int height) {
        add(
                "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%d'/>",
                style, Math.min(oneX, otherX), middleY - height / 2.0, Math.abs(oneX - otherX), height);
    }

    private void text(double x, double middleY, String anchor, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, middleY + 4, anchor, escaped);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
