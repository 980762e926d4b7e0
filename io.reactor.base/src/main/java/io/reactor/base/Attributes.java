package io.reactor.base;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Typed values attached to an object such as a channel. Safe to use from any thread. */
@SuppressWarnings("unchecked") // Every value was stored under a key of its own type.
public final class Attributes {
    private final Map<AttributeKey<?>, Object> values = new ConcurrentHashMap<>(2);

    /** Makes an empty set of attributes. */
    public Attributes() {}

    /** Returns the value, or null if there is none. */
    public <T> @Nullable T get(AttributeKey<T> key) {
        return (T) values.get(key);
    }

    /** Sets the value, and returns the one it replaced. */
    public <T> @Nullable T set(AttributeKey<T> key, T value) {
        synchronized (values) {
            return (T) values.put(key, value);
        }
    }

    /**
     * Returns the value, first making it if there is none. The supplier runs on the caller's thread, and racing callers
     * wait for its value.
     */
    public <T> T computeIfAbsent(AttributeKey<T> key, Supplier<? extends T> supplier) {
        T value = get(key);
        if (value != null) {
            return value;
        }
        // Not the map's own method, which fails at random when the supplier sets another attribute.
        synchronized (values) {
            value = get(key);
            if (value == null) {
                value = Objects.requireNonNull(supplier.get(), "value");
                values.put(key, value);
            }
            return value;
        }
    }

    /** Removes the value and returns it. */
    public <T> @Nullable T remove(AttributeKey<T> key) {
        synchronized (values) {
            return (T) values.remove(key);
        }
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
