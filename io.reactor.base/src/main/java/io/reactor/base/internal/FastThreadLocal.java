package io.reactor.base.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread-local value: an indexed slot on an {@link ExecutorThread}, and a {@link ThreadLocal} lookup on any other.
 * Each instance takes a slot for good, so instances should be few and long-lived.
 *
 * @param <T> the type of the value
 */
@SuppressWarnings("unchecked") // Only this instance fills its slot.
public final class FastThreadLocal<T> {
    private static final AtomicInteger NEXT_INDEX = new AtomicInteger();

    private final int index = NEXT_INDEX.getAndIncrement();
    private final Supplier<T> initial;
    private final @Nullable Consumer<T> onRemoval;

    public FastThreadLocal(Supplier<T> initial) {
        this(initial, null);
    }

    /**
     * The hook gets each value that is removed, replaced or left behind. An executor's thread runs it as it ends; for
     * other threads a cleaner runs it after the next collection.
     */
    public FastThreadLocal(Supplier<T> initial, @Nullable Consumer<T> onRemoval) {
        this.initial = initial;
        this.onRemoval = onRemoval;
    }

    public T get() {
        T value = fromOwnThread();
        return value != null ? value : getOrInitialize(ThreadSlots.current());
    }

    /** As {@link #get}, on a thread that runs an executor. Elsewhere it makes no value and returns null. */
    public @Nullable T getOnExecutor() {
        T value = fromOwnThread();
        if (value != null) {
            return value;
        }
        ThreadSlots slots = ThreadSlots.currentIfAny();
        return slots == null || slots.executor == null ? null : getOrInitialize(slots);
    }

    public void set(T value) {
        replace(ThreadSlots.current(), value);
    }

    public void remove() {
        ThreadSlots slots = ThreadSlots.currentIfAny();
        if (slots != null) {
            replace(slots, null);
        }
    }

    void removed(Object value) {
        if (onRemoval != null) {
            onRemoval.accept((T) value);
        }
    }

    private @Nullable T fromOwnThread() {
        if (Thread.currentThread() instanceof ExecutorThread thread) {
            @Nullable Object[] values = thread.values;
            if (index < values.length) {
                return (T) values[index];
            }
        }
        return null;
    }

    private T getOrInitialize(ThreadSlots slots) {
        T value = (T) slots.get(index);
        if (value == null) {
            value = Objects.requireNonNull(initial.get());
            replace(slots, value);
        }
        return value;
    }

    private void replace(ThreadSlots slots, @Nullable T value) {
        Object old = slots.get(index);
        slots.put(this, index, value);
        if (onRemoval != null) {
            ThreadSlots.clearAfterCurrentThread();
        }
        if (old != null && old != value) {
            removed(old);
        }
    }
}
