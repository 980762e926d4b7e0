package io.reactor.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Compares the table in defaults.md with the code. */
class DefaultsTest {
    private static final long UNLIMITED = Long.MAX_VALUE;
    private static final Pattern FIGURE = Pattern.compile(
            "TLSv[\\d.]+|\\b[A-Z]{4,}\\b|(\\d[\\d,]*\\d|\\d)(?: (KiB|MiB|ms|s|day)\\b)?|\\b(?:on|off|unlimited|system's)\\b");
    private static final Map<String, Long> UNITS = Map.of(
            "KiB", 1L << 10,
            "MiB", 1L << 20,
            "ms", TimeUnit.MILLISECONDS.toNanos(1),
            "s", TimeUnit.SECONDS.toNanos(1),
            "day", TimeUnit.DAYS.toNanos(1));

    /** The figures of each row, under its part and name. An option goes by its name alone. */
    private final Map<String, List<Object>> table = new TreeMap<>();

    @BeforeEach
    void readTheTable() throws IOException {
        TableBody body = Page.read("docs/defaults.md").nodes(TableBody.class).getFirst();
        for (TableRow row : Page.within(body, TableRow.class)) {
            List<String> cells =
                    Page.within(row, TableCell.class).stream().map(Page::textOf).toList();
            String name = cells.get(1).matches("[A-Z_]+") ? cells.get(1) : cells.get(0) + ": " + cells.get(1);
            List<Object> figures = FIGURE.matcher(cells.get(2))
                    .results()
                    .map(DefaultsTest::parse)
                    .toList();
            assertNull(table.put(name, figures), name + " has two rows");
        }
    }

    @Test
    void eachRowHasTheFiguresOfTheCode() throws Exception {
        Map<String, List<Object>> code = new Defaults().all();
        var names = new TreeSet<>(table.keySet());
        names.addAll(code.keySet());
        var wrong = new ArrayList<String>();
        for (String name : names) {
            List<Object> actual = code.containsKey(name)
                    ? code.get(name).stream().map(DefaultsTest::normalize).toList()
                    : null;
            if (!Objects.equals(table.get(name), actual)) {
                wrong.add(name + " is " + table.get(name) + " in the table and " + actual + " in the code");
            }
        }
        assertEquals(List.of(), wrong);
    }

    @Test
    void eachNumberOrSwitchOfABuilderHasARow() {
        Set<Class<?>> plain = Set.of(int.class, long.class, boolean.class, Duration.class);
        var missing = new ArrayList<String>();
        Defaults.BUILDERS.forEach((part, builder) -> {
            for (Method setter : builder.getClass().getMethods()) {
                if (setter.getDeclaringClass() != Object.class
                        && Arrays.stream(setter.getParameterTypes()).anyMatch(plain::contains)
                        && Stream.of(part, "HTTP", "HTTP/2")
                                .limit(part.startsWith("HTTP") ? 3 : 1)
                                .noneMatch(listed -> table.containsKey(listed + ": " + setter.getName()))) {
                    missing.add(part + ": " + setter.getName());
                }
            }
        });
        assertEquals(List.of(), missing);
    }

    private static Object parse(MatchResult figure) {
        if (figure.group(1) != null) {
            long number = Long.parseLong(figure.group(1).replace(",", ""));
            return figure.group(2) == null ? number : number * UNITS.get(figure.group(2));
        }
        return switch (figure.group()) {
            case "on" -> 1L;
            case "off", "system's" -> 0L;
            case "unlimited" -> UNLIMITED;
            default -> figure.group();
        };
    }

    private static Object normalize(Object value) {
        return switch (value) {
            case Boolean on -> on ? 1L : 0L;
            case Duration time -> TimeUnit.NANOSECONDS.convert(time);
            case Integer number when number == Integer.MAX_VALUE -> UNLIMITED;
            case Number number -> number.longValue();
            case Enum<?> constant -> constant.name();
            default -> value;
        };
    }
}
