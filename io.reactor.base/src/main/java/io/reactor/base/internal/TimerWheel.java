package io.reactor.base.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pending timers, added and removed in constant time, that expire in order of deadline and then of arrival.
 *
 * <p>A deadline is read as digits in base 64. A timer sits at the level of the highest digit in which it differs from
 * the cursor, in the slot for that digit, so the lowest occupied slot holds the earliest timers. When a slot's time
 * comes the cursor moves there, and its timers drop to lower levels; at level zero a slot is a single nanosecond. The
 * wheel has no tick and reads no clock.
 */
public final class TimerWheel {
    private static final int DIGIT_BITS = 6;
    private static final int SLOTS = 1 << DIGIT_BITS;
    private static final int LEVELS = 11;

    private final @Nullable Timer[] first = new Timer[LEVELS * SLOTS];
    private final @Nullable Timer[] last = new Timer[LEVELS * SLOTS];
    // Removal leaves this too low, which costs at most one early look at the slot.
    private final long[] earliestNanos = new long[LEVELS * SLOTS];
    private final long[] occupied = new long[LEVELS];
    private long cursorNanos;
    private int size;

    public TimerWheel() {}

    public int size() {
        return size;
    }

    /** Moves the timer if it is pending already. */
    public void add(Timer timer, long deadlineNanos) {
        remove(timer);
        timer.deadlineNanos = Math.max(deadlineNanos, cursorNanos);
        link(timer);
        size++;
    }

    /** Does nothing if the timer is not pending. */
    public void remove(Timer timer) {
        int slot = timer.slot;
        if (slot == Timer.UNLINKED) {
            return;
        }
        Timer previous = timer.previous;
        Timer next = timer.next;
        if (previous == null) {
            first[slot] = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            last[slot] = previous;
        } else {
            next.previous = previous;
        }
        if (previous == null && next == null) {
            occupied[slot >> DIGIT_BITS] &= ~(1L << slot);
        }
        timer.previous = null;
        timer.next = null;
        timer.slot = Timer.UNLINKED;
        size--;
    }

    /** Returns a time no later than the earliest deadline. */
    public long nextDeadlineNanos() {
        return size == 0 ? Nanos.FOREVER : earliestNanos[lowestSlot()];
    }

    /** Removes and returns the earliest timer, if it is due. */
    public @Nullable Timer pollExpired(long nowNanos) {
        while (size > 0) {
            int slot = lowestSlot();
            if (earliestNanos[slot] > nowNanos) {
                break;
            }
            cursorNanos = earliestNanos[slot];
            if (slot < SLOTS) {
                Timer timer = Objects.requireNonNull(first[slot]);
                remove(timer);
                return timer;
            }
            cascade(slot);
        }
        return null;
    }

    private void cascade(int slot) {
        Timer timer = first[slot];
        first[slot] = null;
        last[slot] = null;
        occupied[slot >> DIGIT_BITS] &= ~(1L << slot);
        while (timer != null) {
            Timer next = timer.next;
            link(timer);
            timer = next;
        }
    }

    private void link(Timer timer) {
        long deadline = timer.deadlineNanos;
        int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros((deadline ^ cursorNanos) | 1)) / DIGIT_BITS;
        int slot = level * SLOTS + (int) ((deadline >>> (level * DIGIT_BITS)) & (SLOTS - 1));
        Timer previous = last[slot];
        timer.slot = slot;
        timer.previous = previous;
        timer.next = null;
        last[slot] = timer;
        if (previous == null) {
            first[slot] = timer;
            earliestNanos[slot] = deadline;
            occupied[level] |= 1L << slot;
        } else {
            previous.next = timer;
            earliestNanos[slot] = Math.min(earliestNanos[slot], deadline);
        }
    }

    private int lowestSlot() {
        int level = 0;
        while (occupied[level] == 0) {
            level++;
        }
        return level * SLOTS + Long.numberOfTrailingZeros(occupied[level]);
    }
}
