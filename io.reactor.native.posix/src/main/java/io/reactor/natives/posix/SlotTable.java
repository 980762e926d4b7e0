package io.reactor.natives.posix;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives each entry a token of slot and generation, so that an event for a closed socket never reaches its successor. */
public final class SlotTable<T> {
    private @Nullable Object[] entries = new Object[16];
    private int[] generations = new int[16];
    private int[] freeSlots = new int[16];
    private int freeCount;
    private int usedSlots;

    public SlotTable() {}

    public long add(T entry) {
        int slot = freeCount > 0 ? freeSlots[--freeCount] : usedSlots++;
        if (slot == entries.length) {
            entries = Arrays.copyOf(entries, 2 * slot);
            generations = Arrays.copyOf(generations, 2 * slot);
            freeSlots = Arrays.copyOf(freeSlots, 2 * slot);
        }
        entries[slot] = entry;
        return ((long) generations[slot] << Integer.SIZE) | slot;
    }

    @SuppressWarnings("unchecked")
    public @Nullable T get(long token) {
        int slot = (int) token;
        return generations[slot] == (int) (token >>> Integer.SIZE) ? (T) entries[slot] : null;
    }

    public void remove(long token) {
        int slot = (int) token;
        entries[slot] = null;
        generations[slot]++;
        freeSlots[freeCount++] = slot;
    }
}
