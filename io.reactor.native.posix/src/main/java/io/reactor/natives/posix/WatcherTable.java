package io.reactor.natives.posix;

import io.reactor.channel.readiness.Poller;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives each watcher a token of slot and generation, so that an event for a closed socket never reaches its successor. */
public final class WatcherTable {
    private Poller.@Nullable Watcher[] watchers = new Poller.Watcher[16];
    private int[] generations = new int[16];
    private int[] freeSlots = new int[16];
    private int freeCount;
    private int usedSlots;

    public WatcherTable() {}

    public long add(Poller.Watcher watcher) {
        int slot = freeCount > 0 ? freeSlots[--freeCount] : usedSlots++;
        if (slot == watchers.length) {
            watchers = Arrays.copyOf(watchers, 2 * slot);
            generations = Arrays.copyOf(generations, 2 * slot);
            freeSlots = Arrays.copyOf(freeSlots, 2 * slot);
        }
        watchers[slot] = watcher;
        return ((long) generations[slot] << Integer.SIZE) | slot;
    }

    public Poller.@Nullable Watcher get(long token) {
        int slot = (int) token;
        return generations[slot] == (int) (token >>> Integer.SIZE) ? watchers[slot] : null;
    }

    public void remove(long token) {
        int slot = (int) token;
        watchers[slot] = null;
        generations[slot]++;
        freeSlots[freeCount++] = slot;
    }
}
