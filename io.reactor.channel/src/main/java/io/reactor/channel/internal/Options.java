package io.reactor.channel.internal;

import static io.reactor.channel.ChannelOption.ALL_IDLE_TIME;
import static io.reactor.channel.ChannelOption.CLOSE_TIMEOUT;
import static io.reactor.channel.ChannelOption.CONNECT_TIMEOUT;
import static io.reactor.channel.ChannelOption.MAX_CONNECTIONS;
import static io.reactor.channel.ChannelOption.PAUSE_ON_BACKLOG;
import static io.reactor.channel.ChannelOption.READ_IDLE_TIME;
import static io.reactor.channel.ChannelOption.READ_TIMEOUT;
import static io.reactor.channel.ChannelOption.SO_BACKLOG;
import static io.reactor.channel.ChannelOption.SO_LINGER;
import static io.reactor.channel.ChannelOption.WATER_MARKS;
import static io.reactor.channel.ChannelOption.WRITE_IDLE_TIME;
import static io.reactor.channel.ChannelOption.WRITE_LIMIT_BYTES;
import static io.reactor.channel.ChannelOption.WRITE_STALL_TIMEOUT;

import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.net.SocketException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Option values that never change, so that all of a listener's children share one set. */
final class Options {
    private static final Set<ChannelOption<?>> KEPT_BY_CHANNEL = Set.of(
            SO_BACKLOG,
            SO_LINGER,
            CONNECT_TIMEOUT,
            WATER_MARKS,
            PAUSE_ON_BACKLOG,
            WRITE_LIMIT_BYTES,
            WRITE_STALL_TIMEOUT,
            CLOSE_TIMEOUT,
            MAX_CONNECTIONS,
            READ_IDLE_TIME,
            WRITE_IDLE_TIME,
            ALL_IDLE_TIME,
            READ_TIMEOUT);

    final int lowWaterBytes;
    final int highWaterBytes;
    final long writeLimitBytes;
    final boolean pauseOnBacklog;
    final int maxConnections;
    final boolean watchesIdleness;

    private final ChannelKind kind;
    private final Map<ChannelOption<?>, Object> defaults;
    private final Map<ChannelOption<?>, Object> given;

    private Options(ChannelKind kind, Map<ChannelOption<?>, Object> defaults, Map<ChannelOption<?>, Object> given) {
        this.kind = kind;
        this.defaults = defaults;
        this.given = given;
        lowWaterBytes = get(WATER_MARKS).lowBytes();
        highWaterBytes = get(WATER_MARKS).highBytes();
        writeLimitBytes = get(WRITE_LIMIT_BYTES);
        pauseOnBacklog = get(PAUSE_ON_BACKLOG);
        maxConnections = get(MAX_CONNECTIONS);
        watchesIdleness = !given.isEmpty() && IdleWatch.isWanted(this);
    }

    static Options defaults(ChannelKind kind) {
        return new Options(kind, kind.defaultOptions(), Map.of());
    }

    @SuppressWarnings("unchecked") // Values are validated on the way in.
    <T> T get(ChannelOption<T> option) {
        return (T) given.getOrDefault(option, defaults.getOrDefault(option, option.defaultValue()));
    }

    <T> Options with(ChannelOption<T> option, T value) {
        if (!kind.takes(option)) {
            throw new IllegalArgumentException(option + " is not an option of " + kind);
        }
        var changed = new HashMap<>(given);
        changed.put(option, option.validate(value));
        return new Options(kind, defaults, changed);
    }

    /** Returns the options that the streams of this connection start with. */
    Options forStreams() {
        var inherited = new HashMap<ChannelOption<?>, Object>();
        for (var option :
                List.of(WATER_MARKS, PAUSE_ON_BACKLOG, WRITE_LIMIT_BYTES, WRITE_STALL_TIMEOUT, CLOSE_TIMEOUT)) {
            inherited.put(option, get(option));
        }
        return new Options(ChannelKind.STREAM, Map.copyOf(inherited), Map.of());
    }

    boolean hasSocketOptions() {
        return !KEPT_BY_CHANNEL.containsAll(given.keySet());
    }

    /** The defaults are for internet sockets only, while an option that was given must be honoured by any. */
    void applyTo(Endpoint endpoint, boolean internet) throws IOException {
        if (kind == ChannelKind.STREAM) {
            return;
        }
        for (ChannelOption<?> option : defaults.keySet()) {
            if (internet && !given.containsKey(option)) {
                apply(option, endpoint);
            }
        }
        for (ChannelOption<?> option : given.keySet()) {
            apply(option, endpoint);
        }
    }

    <T> void apply(ChannelOption<T> option, Endpoint endpoint) throws IOException {
        try {
            if (!KEPT_BY_CHANNEL.contains(option)) {
                endpoint.setOption(option, get(option));
            }
        } catch (SocketException e) {
            throw new SocketException("cannot set " + option + ": " + e.getMessage(), e);
        }
    }
}
