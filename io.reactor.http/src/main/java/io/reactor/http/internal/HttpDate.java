package io.reactor.http.internal;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.base.internal.SerialExecutor;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Dates as RFC 9110 writes them. */
public final class HttpDate {
    private static final DateTimeFormatter PREFERRED =
            inGmt(DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'"));

    private static final FastThreadLocal<Turn> TURN = new FastThreadLocal<>(Turn::new);

    private HttpDate() {}

    public static String format(Instant time) {
        return PREFERRED.format(time);
    }

    /** Reads any of the three forms that a recipient must accept, or returns null. */
    public static @Nullable Instant parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            return formatOf(text).parse(text, Instant::from);
        } catch (DateTimeParseException _) {
            return null;
        }
    }

    /** Returns the line of a {@code Date} field, which must not be changed. Each turn of the loop reads the clock once. */
    public static byte[] inTurnOf(SerialExecutor loop) {
        Turn turn = TURN.get();
        if (turn.loop != System.identityHashCode(loop) || turn.startNanos != loop.turnStartNanos()) {
            turn.loop = System.identityHashCode(loop);
            turn.startNanos = loop.turnStartNanos();
            turn.readClock();
        }
        return turn.line;
    }

    private static DateTimeFormatter formatOf(String text) {
        int comma = text.indexOf(',');
        if (comma == 3) {
            return PREFERRED;
        }
        if (comma < 0) {
            return inGmt(DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu"));
        }
        // A year of two digits is at most fifty years ahead.
        return inGmt(new DateTimeFormatterBuilder()
                .appendPattern("EEEE, dd-MMM-")
                .appendValueReduced(
                        ChronoField.YEAR, 2, 2, LocalDate.now(ZoneOffset.UTC).minusYears(49))
                .appendPattern(" HH:mm:ss 'GMT'")
                .toFormatter());
    }

    private static DateTimeFormatter inGmt(DateTimeFormatter format) {
        return format.withLocale(Locale.US).withZone(ZoneOffset.UTC);
    }

    private static final class Turn {
        // One thread may turn many embedded loops, whose clocks all begin at zero.
        int loop;
        long startNanos = Long.MIN_VALUE;
        long second = Long.MIN_VALUE;
        byte[] line = {};

        void readClock() {
            long now = System.currentTimeMillis() / 1000;
            if (now != second) {
                second = now;
                line = Fields.checkedLine(Names.DATE, format(Instant.ofEpochSecond(now)));
            }
        }
    }
}
