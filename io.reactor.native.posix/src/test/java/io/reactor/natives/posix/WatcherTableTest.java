package io.reactor.natives.posix;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.reactor.channel.readiness.Poller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WatcherTableTest {
    @Test
    void aStaleTokenNeverFindsTheNextUserOfItsSlot() {
        var table = new WatcherTable();
        var live = new HashMap<Long, Poller.Watcher>();
        var stale = new ArrayList<Long>();
        var random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            Poller.Watcher watcher = new AtomicInteger()::set;
            long token = table.add(watcher);
            if (random.nextBoolean()) {
                live.put(token, watcher);
            } else {
                table.remove(token);
                stale.add(token);
            }
        }
        live.forEach((token, watcher) -> assertSame(watcher, table.get(token)));
        stale.forEach(token -> assertNull(table.get(token)));
    }
}
