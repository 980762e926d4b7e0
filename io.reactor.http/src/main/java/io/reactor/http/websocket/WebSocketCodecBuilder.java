package io.reactor.http.websocket;

import io.reactor.base.internal.Nanos;
import io.reactor.channel.ChannelHandler;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.internal.Checks;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The settings that servers and clients share. One builder can make the codecs of many channels, on any thread, once it
 * no longer changes.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class WebSocketCodecBuilder<B extends WebSocketCodecBuilder<B>>
        permits WebSocketServerCodec.Builder, WebSocketClientCodec.Builder {
    private List<String> subprotocols = List.of();
    private int maxMessageBytes = 16 << 20;
    private boolean deliversFragments;
    private boolean compresses;
    private ExpansionLimit expansionLimit = ExpansionLimit.DEFAULT;
    private Duration closeTimeout = Duration.ofSeconds(5);
    private Duration pingInterval = Duration.ofSeconds(30);

    WebSocketCodecBuilder() {}

    /**
     * Sets the subprotocols that this side speaks, the best first. {@link WebSocketOpen} tells which was agreed, if
     * any.
     */
    public final B subprotocols(String... names) {
        for (String name : names) {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
                throw new IllegalArgumentException("A subprotocol's name must be an HTTP token");
            }
        }
        subprotocols = Arrays.stream(names).distinct().toList();
        return self();
    }

    /** Limits a whole received message, after inflation. The default is 16 MiB. */
    public final B maxMessageBytes(int bytes) {
        if (bytes < 1 || bytes > 1 << 30) {
            throw new IllegalArgumentException("The message limit must be from 1 byte to 1 GiB: " + bytes);
        }
        maxMessageBytes = bytes;
        return self();
    }

    /**
     * Delivers each message in fragments as its bytes arrive, with no limit on its length. The default is whole
     * messages.
     */
    public final B fragments(boolean delivered) {
        deliversFragments = delivered;
        return self();
    }

    /** Offers or accepts permessage-deflate. It is off by default: it costs memory, and sizes can reveal secrets. */
    public final B compression(boolean enabled) {
        compresses = enabled;
        return self();
    }

    /**
     * Limits how far the peer's compressed messages, taken as one stream, may expand. The default is
     * {@link ExpansionLimit#DEFAULT}.
     */
    public final B expansionLimit(ExpansionLimit limit) {
        expansionLimit = Objects.requireNonNull(limit, "limit");
        return self();
    }

    /** Sets how long a close frame may go unanswered, by the peer or by the handlers. The default is 5 seconds. */
    public final B closeTimeout(Duration timeout) {
        closeTimeout = Checks.positive("The close timeout", timeout);
        return self();
    }

    /**
     * Pings the peer at the end of each such interval in which it sent nothing. The default is 30 seconds; zero is
     * never.
     */
    public final B pingInterval(Duration interval) {
        if (interval.isNegative()) {
            throw new IllegalArgumentException("The ping interval cannot be negative: " + interval);
        }
        pingInterval = interval;
        return self();
    }

    /** Returns a codec for one channel. */
    public abstract ChannelHandler build();

    abstract B self();

    final Settings settings() {
        return new Settings(
                subprotocols,
                maxMessageBytes,
                deliversFragments,
                compresses,
                expansionLimit,
                Nanos.of(closeTimeout),
                Nanos.of(pingInterval));
    }
}
