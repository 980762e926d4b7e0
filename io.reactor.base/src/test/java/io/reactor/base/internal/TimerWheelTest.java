package io.reactor.base.internal;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimerWheelTest {
    private final TimerWheel wheel = new TimerWheel();

    @ParameterizedTest
    @ValueSource(ints = {3, 8, 14, 24, 40, 48})
    void agreesWithASortedModel(int delayBits) {
        var random = new Random(delayBits);
        var model = new TreeSet<>(
                Comparator.<Entry>comparingLong(entry -> entry.due).thenComparingInt(entry -> entry.arrival));
        List<Entry> entries = Stream.generate(Entry::new).limit(300).toList();
        long now = 0;
        for (int step = 1; step <= 50_000; step++) {
            Entry entry = entries.get(random.nextInt(entries.size()));
            long delay = random.nextLong(1L << random.nextInt(delayBits + 1));
            switch (random.nextInt(5)) {
                case 0 -> {
                    assertEquals(model.remove(entry), entry.isPending());
                    wheel.remove(entry);
                }
                case 1 -> {
                    now += delay / 8;
                    for (int polls = random.nextInt(6); polls > 0; polls--) {
                        boolean isDue = !model.isEmpty() && model.first().due <= now;
                        assertSame(isDue ? model.pollFirst() : null, wheel.pollExpired(now));
                        assertTrue(isDue || wheel.nextDeadlineNanos() > now, "The executor would spin");
                    }
                }
                default -> {
                    model.remove(entry);
                    entry.due = random.nextInt(50) == 0 ? Nanos.FOREVER : now + delay;
                    entry.arrival = step;
                    model.add(entry);
                    wheel.add(entry, entry.due);
                }
            }
            assertEquals(model.size(), wheel.size());
            assertTrue(model.isEmpty() || wheel.nextDeadlineNanos() <= model.first().due);
        }
        model.forEach(entry -> assertSame(entry, wheel.pollExpired(Nanos.FOREVER)));
        assertEquals(Nanos.FOREVER, wheel.nextDeadlineNanos());
    }

    @Test
    void aDeadlineInThePastIsDueAtOnce() {
        var entry = new Entry();
        wheel.add(entry, 1000);
        assertSame(entry, wheel.pollExpired(1000));
        wheel.add(entry, -5);
        assertSame(entry, wheel.pollExpired(1000));
    }

    @Test
    void holdsAMillionTimers() {
        var random = new Random(1);
        List<Entry> entries = Stream.generate(Entry::new).limit(1_000_000).toList();
        for (Entry entry : entries) {
            entry.due = random.nextLong(HOURS.toNanos(1));
            wheel.add(entry, entry.due);
        }
        assertEquals(1_000_000, wheel.size());
        for (int i = 0; i < entries.size(); i += 2) {
            wheel.remove(entries.get(i));
        }
        int fired = 0;
        for (long last = 0; wheel.pollExpired(Nanos.FOREVER) instanceof Entry entry; last = entry.due) {
            assertTrue(entry.due >= last);
            fired++;
        }
        assertEquals(500_000, fired);
    }

    private static final class Entry extends Timer {
        long due;
        int arrival;

        @Override
        protected void expire() {
            throw new AssertionError("The wheel only hands timers back");
        }
    }
}
