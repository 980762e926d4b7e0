package io.reactor.channel;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * A typed setting of a channel. Giving one to a kind of channel that it does not apply to is an error.
 *
 * @param <T> the type of the value
 */
public final class ChannelOption<T> {
    /** Sends small segments without waiting for earlier ones to be acknowledged. For connections; on by default. */
    public static final ChannelOption<Boolean> TCP_NODELAY = flag("TCP_NODELAY", true);

    /** Has the system probe an idle peer. For connections; off by default. */
    public static final ChannelOption<Boolean> SO_KEEPALIVE = flag("SO_KEEPALIVE", false);

    /** Allows binding an address that has connections in TIME_WAIT. On by default for listeners only. */
    public static final ChannelOption<Boolean> SO_REUSEADDR = flag("SO_REUSEADDR", false);

    /** The size of the system's send buffer in bytes. For connections; unset, it reads as zero and the system tunes it. */
    public static final ChannelOption<Integer> SO_SNDBUF = count("SO_SNDBUF", 0);

    /** The size of the system's receive buffer, which accepted connections inherit. Unset as in {@link #SO_SNDBUF}. */
    public static final ChannelOption<Integer> SO_RCVBUF = count("SO_RCVBUF", 0);

    /** How many connections may wait to be accepted. For listeners, before binding; 4096 by default. */
    public static final ChannelOption<Integer> SO_BACKLOG = count("SO_BACKLOG", 4096);

    /** How long a client may take to look up its peer and connect. 30 seconds by default. */
    public static final ChannelOption<Duration> CONNECT_TIMEOUT = timeout("CONNECT_TIMEOUT", 30);

    /** The bounds of {@link Channel#isWritable()}. 32 KiB and 64 KiB by default. */
    public static final ChannelOption<WaterMarks> WATER_MARKS =
            new ChannelOption<>("WATER_MARKS", WaterMarks.class, new WaterMarks(32 << 10, 64 << 10), _ -> true);

    /**
     * Pauses reads while more than the high water mark waits on the socket. On by default for accepted connections, which
     * bounds a server's memory. Off for clients, because two peers that both pause wait for each other.
     */
    public static final ChannelOption<Boolean> PAUSE_ON_BACKLOG = flag("PAUSE_ON_BACKLOG", false);

    /**
     * A write fails, and the connection is aborted, if more than this many bytes are pending already, not counting the
     * largest message among them. 64 MiB by default.
     */
    public static final ChannelOption<Long> WRITE_LIMIT_BYTES =
            new ChannelOption<>("WRITE_LIMIT_BYTES", Long.class, 64L << 20, bytes -> bytes > 0);

    /** Aborts a connection whose queued output has not moved for this long. 60 seconds by default. */
    public static final ChannelOption<Duration> WRITE_STALL_TIMEOUT = timeout("WRITE_STALL_TIMEOUT", 60);

    /** Ends a graceful close whose output has not moved for this long. 30 seconds by default. */
    public static final ChannelOption<Duration> CLOSE_TIMEOUT = timeout("CLOSE_TIMEOUT", 30);

    private final String name;
    private final Class<T> type;
    private final T defaultValue;
    private final Predicate<T> isValid;

    private ChannelOption(String name, Class<T> type, T defaultValue, Predicate<T> isValid) {
        this.name = name;
        this.type = type;
        this.defaultValue = defaultValue;
        this.isValid = isValid;
    }

    /** Returns the value that a client has unless it is given another. */
    public T defaultValue() {
        return defaultValue;
    }

    /**
     * Returns the value, for example one read from a configuration, as this option's type.
     *
     * @throws IllegalArgumentException if it has another type or is out of range
     */
    public T validate(Object value) {
        if (!type.isInstance(value) || !isValid.test(type.cast(value))) {
            throw new IllegalArgumentException(name + " needs a positive " + type.getSimpleName() + ": " + value);
        }
        return type.cast(value);
    }

    @Override
    public String toString() {
        return name;
    }

    private static ChannelOption<Boolean> flag(String name, boolean defaultValue) {
        return new ChannelOption<>(name, Boolean.class, defaultValue, _ -> true);
    }

    private static ChannelOption<Integer> count(String name, int defaultValue) {
        return new ChannelOption<>(name, Integer.class, defaultValue, count -> count > 0);
    }

    private static ChannelOption<Duration> timeout(String name, int defaultSeconds) {
        return new ChannelOption<>(name, Duration.class, Duration.ofSeconds(defaultSeconds), Duration::isPositive);
    }
}
