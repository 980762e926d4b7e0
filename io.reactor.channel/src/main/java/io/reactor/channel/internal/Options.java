package io.reactor.channel.internal;

import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Option values that never change, so that all of a listener's children share one set. */
final class Options {
    private static final Set<ChannelOption<?>> SOCKET_OPTIONS = Set.of(
            ChannelOption.TCP_NODELAY,
            ChannelOption.SO_KEEPALIVE,
            ChannelOption.SO_REUSEADDR,
            ChannelOption.SO_SNDBUF,
            ChannelOption.SO_RCVBUF);

    final int lowWaterBytes;
    final int highWaterBytes;
    final long writeLimitBytes;
    final boolean pauseOnBacklog;

    private final ChannelKind kind;
    private final Map<ChannelOption<?>, Object> values;

    private Options(ChannelKind kind, Map<ChannelOption<?>, Object> values) {
        this.kind = kind;
        this.values = values;
        lowWaterBytes = get(ChannelOption.WATER_MARKS).lowBytes();
        highWaterBytes = get(ChannelOption.WATER_MARKS).highBytes();
        writeLimitBytes = get(ChannelOption.WRITE_LIMIT_BYTES);
        pauseOnBacklog = get(ChannelOption.PAUSE_ON_BACKLOG);
    }

    static Options defaults(ChannelKind kind) {
        Map<ChannelOption<?>, Object> values = switch (kind) {
            // On Windows the option would let another process take over the port.
            case LISTENER ->
                Map.of(
                        ChannelOption.SO_REUSEADDR,
                        !System.getProperty("os.name", "").startsWith("Windows"));
            case ACCEPTED -> Map.of(ChannelOption.TCP_NODELAY, true, ChannelOption.PAUSE_ON_BACKLOG, true);
            case CLIENT -> Map.of(ChannelOption.TCP_NODELAY, true);
            case EMBEDDED -> Map.of();
        };
        return new Options(kind, values);
    }

    static boolean belongsToSocket(ChannelOption<?> option) {
        return SOCKET_OPTIONS.contains(option);
    }

    @SuppressWarnings("unchecked") // Values are validated on the way in.
    <T> T get(ChannelOption<T> option) {
        return (T) values.getOrDefault(option, option.defaultValue());
    }

    <T> Options with(ChannelOption<T> option, T value) {
        if (!kind.takes(option)) {
            throw new IllegalArgumentException(option + " is not an option of " + kind);
        }
        var changed = new HashMap<>(values);
        changed.put(option, option.validate(value));
        return new Options(kind, changed);
    }

    void applyTo(Endpoint endpoint) throws IOException {
        for (ChannelOption<?> option : values.keySet()) {
            if (belongsToSocket(option)) {
                apply(option, endpoint);
            }
        }
    }

    private <T> void apply(ChannelOption<T> option, Endpoint endpoint) throws IOException {
        endpoint.setOption(option, get(option));
    }
}
