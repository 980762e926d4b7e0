package io.reactor.base;

import java.util.Objects;

/**
 * Names a typed value in {@link Attributes}. Keys are compared by identity, so keep each in a constant. Immutable.
 *
 * @param <T> the type of the value
 */
@SuppressWarnings("UnusedTypeParameter") // It types the values of Attributes.
public final class AttributeKey<T> {
    private final String name;

    private AttributeKey(String name) {
        this.name = Objects.requireNonNull(name, "name");
    }

    /** Makes a key that differs from every other. The name is only for display. */
    public static <T> AttributeKey<T> named(String name) {
        return new AttributeKey<>(name);
    }

    @Override
    public String toString() {
        return name;
    }
}
