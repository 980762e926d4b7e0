package io.reactor.base.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's {@link FastThreadLocal} values, and the executor that it runs, if any. */
final class ThreadSlots {
    private static final int MAX_CLEARING_PASSES = 4;
    private static final ThreadLocal<@Nullable Anchor> FOREIGN = new ThreadLocal<>();

    @Nullable
    Object[] values = new Object[8];

    @Nullable
    SerialExecutor executor;

    private @Nullable FastThreadLocal<?>[] owners = new FastThreadLocal<?>[8];

    static @Nullable ThreadSlots currentIfAny() {
        if (Thread.currentThread() instanceof ExecutorThread thread) {
            return thread.slots;
        }
        Anchor anchor = FOREIGN.get();
        return anchor == null ? null : anchor.slots;
    }

    static ThreadSlots current() {
        ThreadSlots slots = currentIfAny();
        if (slots == null) {
            var anchor = new Anchor();
            FOREIGN.set(anchor);
            return anchor.slots;
        }
        return slots;
    }

    @Nullable
    Object get(int index) {
        return index < values.length ? values[index] : null;
    }

    void put(FastThreadLocal<?> owner, int index, @Nullable Object value) {
        if (index >= values.length) {
            int length = Integer.highestOneBit(index) * 2;
            values = Arrays.copyOf(values, length);
            owners = Arrays.copyOf(owners, length);
            if (Thread.currentThread() instanceof ExecutorThread thread) {
                thread.values = values;
            }
        }
        values[index] = value;
        owners[index] = value == null ? null : owner;
    }

    /** The JDK gives no notice of a foreign thread's end, but it does drop the thread's locals then. */
    static void clearAfterCurrentThread() {
        Anchor anchor = Thread.currentThread() instanceof ExecutorThread ? null : FOREIGN.get();
        if (anchor != null && !anchor.watched) {
            anchor.watched = true;
            SharedCleaner.register(anchor, anchor.slots::clear);
        }
    }

    /** A hook may set further values, so this goes round again, though not for ever. */
    void clear() {
        for (int pass = 0; pass < MAX_CLEARING_PASSES; pass++) {
            clearOnce();
        }
    }

    private void clearOnce() {
        for (int index = 0; index < values.length; index++) {
            FastThreadLocal<?> owner = owners[index];
            Object value = values[index];
            owners[index] = null;
            values[index] = null;
            try {
                if (owner != null && value != null) {
                    owner.removed(value);
                }
            } catch (Throwable e) {
                Logs.of(ThreadSlots.class).warn("The removal hook of a thread-local value failed", e);
            }
        }
    }

    private static final class Anchor {
        final ThreadSlots slots = new ThreadSlots();
        boolean watched;
    }
}
