package io.reactor.natives.posix;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlotTableTest {
    @Test
    void aStaleTokenNeverFindsTheNextUserOfItsSlot() {
        var table = new SlotTable<Object>();
        var live = new HashMap<Long, Object>();
        var stale = new ArrayList<Long>();
        var random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            var entry = new Object();
            long token = table.add(entry);
            if (random.nextBoolean()) {
                live.put(token, entry);
            } else {
                table.remove(token);
                stale.add(token);
            }
        }
        live.forEach((token, entry) -> assertSame(entry, table.get(token)));
        stale.forEach(token -> assertNull(table.get(token)));
    }
}
