package io.reactor.buffer.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.SharedCleaner;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers where blocks were allocated, and reports those that are never released. */
final class LeakTracker {
    private static final int MAX_SITES_REPORTED = 20;

    private final Set<Allocation> unreleased = ConcurrentHashMap.newKeySet();
    private final boolean exact;

    LeakTracker(boolean exact) {
        this.exact = exact;
    }

    /** Returns the block to use in place of this one. */
    Block track(Block block) {
        var allocation = new Allocation(block);
        if (exact) {
            unreleased.add(allocation);
        }
        Block standIn = block.standIn(allocation);
        // Even a rare slow release slows the compiled code for all. An exact check cannot wait for a release's owner.
        standIn.shelf = exact ? null : block.shelf;
        allocation.watch = SharedCleaner.register(standIn, allocation::reportIfLeaked);
        return standIn;
    }

    void checkAllReleased() {
        if (unreleased.isEmpty()) {
            return;
        }
        Map<String, List<Allocation>> bySite = unreleased.stream().collect(Collectors.groupingBy(Allocation::caller));
        var message = new StringBuilder("Leaked " + unreleased.size() + " buffer(s):");
        bySite.forEach((site, leaks) -> message.append("\n  ")
                .append(leaks.size())
                .append(" allocated at ")
                .append(site));
        var failure = new IllegalStateException(message.toString());
        bySite.values().stream()
                .limit(MAX_SITES_REPORTED)
                .forEach(leaks -> failure.addSuppressed(leaks.getFirst().site));
        unreleased.clear();
        throw failure;
    }

    /** One followed block. */
    final class Allocation {
        private final Throwable site = new Throwable("The buffer was allocated here");
        private final Block block;
        private Cleaner.@Nullable Cleanable watch;
        private final AtomicBoolean released = new AtomicBoolean();

        private Allocation(Block block) {
            this.block = block;
        }

        void released() {
            if (released.compareAndSet(false, true)) {
                unreleased.remove(this);
                Objects.requireNonNull(watch).clean();
                block.release(1);
            }
        }

        private void reportIfLeaked() {
            if (!released.get()) {
                Logs.of(LeakTracker.class)
                        .error("A buffer of {} bytes was garbage collected without being released", block.size, site);
            }
        }

        /** Returns the first frame outside the buffer implementation. */
        private String caller() {
            return Arrays.stream(site.getStackTrace())
                    .filter(frame -> !isImplementation(frame.getClassName()))
                    .findFirst()
                    .map(StackTraceElement::toString)
                    .orElse("an unknown place");
        }
    }

    private static boolean isImplementation(String className) {
        return Stream.of(
                        LeakTracker.class,
                        Allocation.class,
                        BlockAllocator.class,
                        BufferAllocator.class,
                        Buffer.class,
                        IndexedBuffer.class,
                        ContiguousBuffer.class,
                        CompositeBuffer.class)
                .anyMatch(type -> type.getName().equals(className));
    }
}
