package io.reactor.http;

import io.reactor.codec.internal.Checks;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.http2.Http2Limits;
import java.time.Duration;

/**
 * The settings that servers and clients share. One builder can make the codecs of many channels, on any threads, once
 * it is no longer changed.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class HttpCodecBuilder<B extends HttpCodecBuilder<B>>
        permits HttpServerCodec.Builder, HttpClientCodec.Builder {

    private int maxLineBytes = Limits.DEFAULT.maxLineBytes();
    private int maxHeadBytes = Limits.DEFAULT.maxHeadBytes();
    private int maxHeaders = Limits.DEFAULT.maxHeaders();
    private int maxBodyBytes = Limits.DEFAULT.maxBodyBytes();
    private Duration headTimeout;
    private Duration idleTimeout = Limits.DEFAULT.idleTimeout();

    private int maxStreams = Http2Limits.DEFAULT.maxStreams();
    private int streamWindowBytes = Http2Limits.DEFAULT.streamWindowBytes();

    HttpCodecBuilder(Duration headTimeout) {
        this.headTimeout = headTimeout;
    }

    /** Limits a start line, and the line before a chunk. The default is 8 KiB. */
    public final B maxLineBytes(int bytes) {
        maxLineBytes = Checks.inRange("maxLineBytes", bytes, 1, Limits.MOST_HEAD_BYTES);
        return self();
    }

    /** Limits a start line and its headers together, and likewise trailers. The default is 32 KiB. */
    public final B maxHeadBytes(int bytes) {
        maxHeadBytes = Checks.inRange("maxHeadBytes", bytes, 1, Limits.MOST_HEAD_BYTES);
        return self();
    }

    /** Limits the number of headers, and likewise of trailers. The default is 128. */
    public final B maxHeaders(int count) {
        maxHeaders = Checks.inRange("maxHeaders", count, 1, Limits.MOST_HEAD_BYTES);
        return self();
    }

    /** Limits a body that is read whole, after decoding. The default is 16 MiB. A streamed body has no limit. */
    public final B maxBodyBytes(int bytes) {
        maxBodyBytes = Checks.inRange("maxBodyBytes", bytes, 0, 1 << 30);
        return self();
    }

    /**
     * Limits the time that a head may take. On a server it counts from a request's first byte, and the default is 30
     * seconds. On a client it counts from when the request has been sent, and the default is 60.
     */
    public final B headTimeout(Duration timeout) {
        headTimeout = Checks.positive("headTimeout", timeout);
        return self();
    }

    /**
     * Limits the peer's silence in the middle of a body and, on a server, between requests. A server also gives up on
     * a client that has ended its output once the response has stood still this long. The default is 60 seconds.
     */
    public final B idleTimeout(Duration timeout) {
        idleTimeout = Checks.positive("idleTimeout", timeout);
        return self();
    }

    /** Limits the streams that are open at once on an HTTP/2 connection. The default is 100. */
    public final B maxConcurrentStreams(int count) {
        maxStreams = Checks.inRange("maxConcurrentStreams", count, 1, 1 << 20);
        return self();
    }

    /**
     * Sets how much an HTTP/2 peer may send on a stream ahead of its handlers. The default is 256 KiB. A connection may
     * hold that much for each of its streams.
     */
    public final B streamWindowBytes(int bytes) {
        streamWindowBytes = Checks.inRange("streamWindowBytes", bytes, 65_535, 1 << 30);
        return self();
    }

    abstract B self();

    final Limits limits() {
        return new Limits(maxLineBytes, maxHeadBytes, maxHeaders, maxBodyBytes, headTimeout, idleTimeout);
    }

    final Http2Limits http2Limits(int maxResetsPerSecond) {
        if ((long) maxStreams * streamWindowBytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "maxConcurrentStreams times streamWindowBytes must be under 2 GiB, a connection's largest window");
        }
        return new Http2Limits(maxStreams, streamWindowBytes, maxResetsPerSecond);
    }
}
