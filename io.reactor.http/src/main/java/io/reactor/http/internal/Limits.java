package io.reactor.http.internal;

import java.time.Duration;

/** What a peer may send, and how long it may take. {@link HttpCodecBuilder} explains each. */
public record Limits(
        int maxLineBytes,
        int maxHeadBytes,
        int maxHeaders,
        int maxBodyBytes,
        Duration headTimeout,
        Duration idleTimeout) {
    public static final Limits DEFAULT =
            new Limits(8 << 10, 32 << 10, 128, 16 << 20, Duration.ofSeconds(30), Duration.ofSeconds(60));
}
