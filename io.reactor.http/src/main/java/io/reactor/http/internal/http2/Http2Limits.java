package io.reactor.http.internal.http2;

import io.reactor.http.HttpCodecBuilder;

/** What an HTTP/2 peer may ask for. {@link HttpCodecBuilder} explains each. */
public record Http2Limits(int maxStreams, int streamWindowBytes, int maxResetsPerSecond) {
    public static final Http2Limits DEFAULT = new Http2Limits(100, 256 << 10, 100);

    /** Covers all streams, so that paused ones cannot hold up the rest. */
    int connectionWindowBytes() {
        return maxStreams * streamWindowBytes;
    }
}
