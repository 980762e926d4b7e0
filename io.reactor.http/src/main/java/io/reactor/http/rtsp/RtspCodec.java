package io.reactor.http.rtsp;

import io.reactor.channel.ChannelHandler;
import io.reactor.codec.internal.Checks;
import io.reactor.http.HttpException;
import io.reactor.http.internal.Limits;
import java.time.Duration;

/**
 * Makes the handler that speaks RTSP 1.0 (RFC 2326) for one connection, of a server or a client. Later handlers read and
 * write {@link RtspRequest}s, {@link RtspResponse}s and {@link InterleavedFrame}s, in any order.
 *
 * {@snippet :
 * pipeline.addLast(RtspCodec.create(), ChannelHandler.onRead(RtspRequest.class,
 *         (ctx, request) -> ctx.write(RtspResponse.to(request, 200).header("Public", "OPTIONS"))));
 * }
 *
 * <p>Input that is malformed, too large, truncated or too slow gives an {@link HttpException} and closes the channel. If
 * it was a request, the peer is first sent that exception's status.
 */
public final class RtspCodec {
    private RtspCodec() {}

    /** Returns a codec with the default limits. */
    public static ChannelHandler create() {
        return builder().build();
    }

    /** Begins with the default limits. */
    public static Builder builder() {
        return new Builder();
    }

    /** The limits of a codec. One builder can make the codecs of many channels, once it is no longer changed. */
    public static final class Builder {

        private int maxHeadBytes = Limits.DEFAULT.maxHeadBytes();
        private int maxHeaders = Limits.DEFAULT.maxHeaders();
        private int maxBodyBytes = 1 << 20;
        private Duration messageTimeout = Limits.DEFAULT.headTimeout();

        private Builder() {}

        /** Limits a start line and its headers together. The default is 32 KiB. */
        public Builder maxHeadBytes(int bytes) {
            maxHeadBytes = Checks.inRange("maxHeadBytes", bytes, 1, Limits.MOST_HEAD_BYTES);
            return this;
        }

        /** Limits the number of headers. The default is 128. */
        public Builder maxHeaders(int count) {
            maxHeaders = Checks.inRange("maxHeaders", count, 1, Limits.MOST_HEAD_BYTES);
            return this;
        }

        /** Limits a body. The default is 1 MiB. */
        public Builder maxBodyBytes(int bytes) {
            maxBodyBytes = Checks.inRange("maxBodyBytes", bytes, 0, 1 << 30);
            return this;
        }

        /** Limits the time from the first byte of a message or a frame to its last. The default is 30 seconds. */
        public Builder messageTimeout(Duration timeout) {
            messageTimeout = Checks.positive("messageTimeout", timeout);
            return this;
        }

        /** Returns a codec for one channel. */
        public ChannelHandler build() {
            return new RtspHandler(
                    new Limits(maxHeadBytes, maxHeadBytes, maxHeaders, maxBodyBytes, messageTimeout, messageTimeout));
        }
    }
}
