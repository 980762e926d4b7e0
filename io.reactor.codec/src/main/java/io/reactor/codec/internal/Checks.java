package io.reactor.codec.internal;

import java.time.Duration;

/** Returns a setting, or refuses it by name. */
public final class Checks {
    private Checks() {}

    public static int inRange(String name, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be from " + min + " to " + max + ": " + value);
        }
        return value;
    }

    public static Duration positive(String name, Duration time) {
        if (!time.isPositive()) {
            throw new IllegalArgumentException(name + " must be positive: " + time);
        }
        return time;
    }
}
