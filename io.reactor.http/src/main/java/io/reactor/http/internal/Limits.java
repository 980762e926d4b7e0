package io.reactor.http.internal;

import io.reactor.http.HttpException;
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

    /** The highest that a limit on a head can be set. */
    public static final int MOST_HEAD_BYTES = 4 << 20;

    public HttpException headTooLong() {
        return new HttpException(431, "The head is longer than " + maxHeadBytes + " bytes");
    }

    public HttpException tooManyFields() {
        return new HttpException(431, "The head has more than " + maxHeaders + " fields");
    }

    public HttpException bodyTooLong() {
        return new HttpException(413, "The body is longer than " + maxBodyBytes + " bytes");
    }
}
