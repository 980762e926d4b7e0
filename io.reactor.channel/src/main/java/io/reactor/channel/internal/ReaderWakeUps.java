package io.reactor.channel.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * Wakes the virtual threads for which a loop has input, several at a time. To wake one from the loop takes a system call
 * whenever its carrier has gone to sleep, and from another virtual thread it takes only a place in the carrier's queue.
 */
final class ReaderWakeUps {
    private static final int MAX_BATCH = 256;
    // For fewer, the extra thread costs more than it saves.
    private static final int MIN_BATCH = 4;

    private final ChannelLoop loop;
    private List<Mailbox> due = new ArrayList<>();

    ReaderWakeUps(ChannelLoop loop) {
        this.loop = loop;
    }

    void add(Mailbox mailbox) {
        due.add(mailbox);
        if (due.size() == 1) {
            loop.offerOrRun(this::wakeAll);
        } else if (due.size() == MAX_BATCH) {
            wakeAll();
        }
    }

    void wakeAll() {
        if (due.isEmpty()) {
            return;
        }
        List<Mailbox> batch = due;
        due = new ArrayList<>();
        Runnable wake = () -> batch.forEach(Mailbox::wakeReader);
        if (batch.size() < MIN_BATCH) {
            wake.run();
            return;
        }
        try {
            Thread.startVirtualThread(wake);
        } catch (RuntimeException | OutOfMemoryError noThread) {
            // Nothing else would tell these readers of their input.
            wake.run();
        }
    }
}
