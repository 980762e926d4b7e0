package io.reactor.channel;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * A typed setting of a channel. Giving one to a kind of channel that it does not apply to is an error, and so is
 * one that the transport cannot honour.
 *
 * @param <T> the type of the value
 */
public final class ChannelOption<T> {
    /** Sends small segments without waiting for earlier ones to be acknowledged. For connections; on by default. */
    public static final ChannelOption<Boolean> TCP_NODELAY = flag("TCP_NODELAY", true);

    /** Has the system probe an idle peer. For connections; off by default. */
    public static final ChannelOption<Boolean> SO_KEEPALIVE = flag("SO_KEEPALIVE", false);

    /** How long a connection is idle before keep-alive probes begin, in whole seconds. Unset, the system decides. */
    public static final ChannelOption<Duration> TCP_KEEPIDLE = timeout("TCP_KEEPIDLE", 0);

    /** The time between keep-alive probes, in whole seconds. Unset, the system decides. */
    public static final ChannelOption<Duration> TCP_KEEPINTERVAL = timeout("TCP_KEEPINTERVAL", 0);

    /** How many keep-alive probes may go unanswered. Unset, the system decides. */
    public static final ChannelOption<Integer> TCP_KEEPCOUNT = count("TCP_KEEPCOUNT", 0);

    /** How long sent bytes may go unacknowledged before the system drops the connection. For Linux's native transports. */
    public static final ChannelOption<Duration> TCP_USER_TIMEOUT = timeout("TCP_USER_TIMEOUT", 0);

    /**
     * The longest that a graceful close may take in all, after which what is undelivered is reset; zero resets at once.
     * The loop keeps the time, so closing never blocks. Unlimited by default.
     */
    public static final ChannelOption<Duration> SO_LINGER = new ChannelOption<>(
            "SO_LINGER", Duration.class, Duration.ofSeconds(Long.MAX_VALUE), time -> !time.isNegative());

    /** Lets several sockets bind one address. Off by default. See {@link ServerBootstrap#bindOnEachLoop}. */
    public static final ChannelOption<Boolean> SO_REUSEPORT = flag("SO_REUSEPORT", false);

    /** Allows sending to a broadcast address. For UDP; off by default. */
    public static final ChannelOption<Boolean> SO_BROADCAST = flag("SO_BROADCAST", false);

    /** The name of the interface that multicast datagrams leave by. For UDP; unset, the routing table decides. */
    public static final ChannelOption<String> IP_MULTICAST_IF =
            new ChannelOption<>("IP_MULTICAST_IF", String.class, "", _ -> true);

    /** How many routers a multicast datagram may pass, up to 255. For UDP; 1 by default. */
    public static final ChannelOption<Integer> IP_MULTICAST_TTL =
            new ChannelOption<>("IP_MULTICAST_TTL", Integer.class, 1, hops -> hops >= 0 && hops <= 255);

    /** Delivers multicast datagrams to members on this host too. For UDP; on by default. */
    public static final ChannelOption<Boolean> IP_MULTICAST_LOOP = flag("IP_MULTICAST_LOOP", true);

    /** A larger datagram is dropped and reported, never cut. For UDP; by default all fit. */
    public static final ChannelOption<Integer> MAX_DATAGRAM_BYTES = count("MAX_DATAGRAM_BYTES", 65_535);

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
     * Pauses reads while more than the high water mark waits on the socket. On by default for accepted connections and
     * UDP, which bounds a server's memory. Off for clients, because two peers that both pause wait for each other.
     */
    public static final ChannelOption<Boolean> PAUSE_ON_BACKLOG = flag("PAUSE_ON_BACKLOG", false);

    /**
     * A write fails, and the connection is aborted, if more than this many bytes are pending already, not counting the
     * largest message among them. A UDP socket stays open. 64 MiB by default.
     */
    public static final ChannelOption<Long> WRITE_LIMIT_BYTES =
            new ChannelOption<>("WRITE_LIMIT_BYTES", Long.class, 64L << 20, bytes -> bytes > 0);

    /** Aborts a connection whose queued output has not moved for this long. 60 seconds by default. */
    public static final ChannelOption<Duration> WRITE_STALL_TIMEOUT = timeout("WRITE_STALL_TIMEOUT", 60);

    /** Ends a graceful close whose output has not moved for this long. 30 seconds by default. */
    public static final ChannelOption<Duration> CLOSE_TIMEOUT = timeout("CLOSE_TIMEOUT", 30);

    /**
     * Fires {@link ChannelEvent#READ_IDLE} each time that no byte has arrived for this long, not counting time in which
     * reads are paused, and never after the peer has ended its output. Zero, the default, is off.
     */
    public static final ChannelOption<Duration> READ_IDLE_TIME = offWhenZero("READ_IDLE_TIME");

    /**
     * Fires {@link ChannelEvent#WRITE_IDLE} each time that no byte has left for this long. A large write that the peer is
     * still taking is not idle. Zero, the default, is off.
     */
    public static final ChannelOption<Duration> WRITE_IDLE_TIME = offWhenZero("WRITE_IDLE_TIME");

    /** Fires {@link ChannelEvent#ALL_IDLE} each time that both directions have been idle for this long. Zero is off. */
    public static final ChannelOption<Duration> ALL_IDLE_TIME = offWhenZero("ALL_IDLE_TIME");

    /** Aborts a connection that is read-idle, as in {@link #READ_IDLE_TIME}, for this long. Zero, the default, is off. */
    public static final ChannelOption<Duration> READ_TIMEOUT = offWhenZero("READ_TIMEOUT");

    /** A listener with this many open connections accepts no more until one closes. By default only the heap limits it. */
    public static final ChannelOption<Integer> MAX_CONNECTIONS = count("MAX_CONNECTIONS", Integer.MAX_VALUE);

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
            throw new IllegalArgumentException("Not a valid " + type.getSimpleName() + " for " + name + ": " + value);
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

    private static ChannelOption<Duration> offWhenZero(String name) {
        return new ChannelOption<>(name, Duration.class, Duration.ZERO, time -> !time.isNegative());
    }

    private static ChannelOption<Duration> timeout(String name, int defaultSeconds) {
        return new ChannelOption<>(name, Duration.class, Duration.ofSeconds(defaultSeconds), Duration::isPositive);
    }
}
