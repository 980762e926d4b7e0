package io.reactor.channel.internal;

import io.reactor.buffer.internal.Pressure;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An estimate of the heap that peers cause to be used, for the whole process. Upkeep is what connections cost just by
 * being open. Holdings are what they have unfinished, and may take half of the heap that upkeep leaves.
 */
final class HeapLedger {
    /** What is left once the JVM and the library have loaded. */
    private static final long HEAP_BYTES = Math.max(Runtime.getRuntime().maxMemory() - (8 << 20), 4 << 20);

    private static final int BATCH_BYTES = 32 << 10;
    private static final AtomicLong UPKEEP = new AtomicLong();
    private static final AtomicLong HOLDINGS = new AtomicLong();

    // One loop's changes, which are published in batches so that loops do not share a counter for each message.
    private long upkeepBytes;
    private long heldBytes;

    static long heldBytes() {
        return HOLDINGS.get();
    }

    static long limitBytes() {
        return Math.max(HEAP_BYTES - UPKEEP.get(), HEAP_BYTES / 8) / 2;
    }

    static Pressure pressure() {
        return Pressure.of(heldBytes(), limitBytes());
    }

    static boolean hasRoomForConnections() {
        return UPKEEP.get() <= HEAP_BYTES - HEAP_BYTES / 4 && pressure() == Pressure.NONE;
    }

    private static void publish(long upkeepChange, long holdingsChange) {
        if (upkeepChange != 0) {
            UPKEEP.addAndGet(upkeepChange);
        }
        HOLDINGS.addAndGet(holdingsChange);
        if (upkeepChange + holdingsChange > 0 && !hasRoomForConnections()) {
            MemoryRelief.ON_ALL_LOOPS.forEach(MemoryRelief::run);
        }
    }

    void add(long upkeepChange, long holdingsChange) {
        upkeepBytes += upkeepChange;
        heldBytes += holdingsChange;
        if (Math.abs(upkeepBytes) + Math.abs(heldBytes) > BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        publish(upkeepBytes, heldBytes);
        upkeepBytes = 0;
        heldBytes = 0;
    }
}
