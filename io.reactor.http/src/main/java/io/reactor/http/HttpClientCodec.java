package io.reactor.http;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.codec.ExpansionLimit;
import io.reactor.http.internal.exchange.ClientExchange;
import io.reactor.http.internal.http1.Http1Client;
import io.reactor.http.internal.http2.Http2Limits;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Makes the handler that speaks HTTP for one connection of a client.
 *
 * <p>A {@linkplain #multiplexed() multiplexed} codec speaks HTTP/2 or HTTP/1.1, and gives each exchange a channel of its
 * own: see {@link #send} and {@link #openStream}.
 *
 * <p>The {@linkplain #http1() other kind} speaks HTTP/1.1 on the connection's own channel, as pipelining, upgrades and pools need.
 * Later handlers write {@link HttpRequest}s and read
 * {@link HttpResponse}s, in the same order. A request without {@code Host} gets the address that was connected to.
 *
 * <p>A response that is malformed, truncated, late or missing gives an {@link HttpException} and closes the channel. When
 * the server will take no more requests, the end of input follows its last response.
 *
 * <p>After a 101, or a 2xx to {@code CONNECT}, written bytes pass unchanged. As soon as that response has been handled
 * and reads are not paused, the codec leaves the pipeline and hands on the bytes that followed it.
 */
public final class HttpClientCodec {
    private HttpClientCodec() {}

    /** Returns a codec with the default settings for {@link #send} and {@link #openStream}. */
    public static ChannelHandler multiplexed() {
        return builder().buildMultiplexed();
    }

    /**
     * Takes a whole request over, and sends it on a stream of its own. Callable from any thread. Whoever takes the response
     * must release it; a caller that stops waiting cancels the future, which resets the stream.
     *
     * @throws IllegalArgumentException if the request is streamed, or the connection has no multiplexed codec
     */
    public static Future<HttpResponse> send(Channel connection, HttpRequest request) {
        return WholeExchange.begin(connection, request);
    }

    /**
     * Opens a channel for one exchange, as soon as the server allows another; under HTTP/1.1 that is one at a time. Write
     * one request to it. It closes by itself after the exchange, and closing it earlier gives the exchange up. Callable
     * from any thread.
     *
     * @param handlers adds the handlers that read the response, on the connection's loop
     * @return a future that can be cancelled, and fails with {@link StreamResetException} if the connection takes no more
     * @throws IllegalArgumentException if the connection has no multiplexed codec
     */
    public static Future<Channel> openStream(Channel connection, Consumer<ChannelPipeline> handlers) {
        return ClientStreams.open(connection, false, Objects.requireNonNull(handlers, "handlers"));
    }

    /** Returns a codec for HTTP/1.1 only with the default settings, which delivers each final response whole and decoded. */
    public static ChannelHandler http1() {
        return builder().buildHttp1();
    }

    /** Begins with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** The settings of a client's codec. */
    public static final class Builder extends HttpCodecBuilder<Builder> {
        private Predicate<? super HttpResponse> streams = _ -> false;
        private boolean decompresses = true;
        private ExpansionLimit expansionLimit = ExpansionLimit.DEFAULT;
        private boolean deliversInterim;
        private boolean priorKnowledge;

        private Builder() {
            super(Duration.ofSeconds(60));
        }

        /**
         * Delivers the responses with a body that pass the test as soon as their head has come, and their bodies in
         * pieces. The test runs on the channel's loop, and does not own the response. By default none is streamed.
         */
        public Builder streamIf(Predicate<? super HttpResponse> test) {
            streams = Objects.requireNonNull(test, "test");
            return this;
        }

        /**
         * Sets whether to ask for gzip or deflate and decode it, which is the default. A request that has its own
         * {@code Accept-Encoding}, or a {@code Range}, always gets the body as it was sent.
         */
        public Builder decompression(boolean enabled) {
            decompresses = enabled;
            return this;
        }

        /** Limits how far a body may expand as it is decoded. The default is {@link ExpansionLimit#DEFAULT}. */
        public Builder expansionLimit(ExpansionLimit limit) {
            expansionLimit = Objects.requireNonNull(limit, "limit");
            return this;
        }

        /**
         * Sets whether every {@linkplain HttpResponse#isInterim() interim} response is delivered. By default only the
         * 100 for a streamed request with {@code Expect: 100-continue} is.
         */
        public Builder interimResponses(boolean delivered) {
            deliversInterim = delivered;
            return this;
        }

        /**
         * Sets whether a multiplexed codec speaks HTTP/2 in the clear, which the server must be known to take. By default
         * it speaks HTTP/1.1 there. Under TLS, ALPN always decides.
         */
        public Builder http2PriorKnowledge(boolean known) {
            priorKnowledge = known;
            return this;
        }

        /** Returns a codec for one connection, for {@link HttpClientCodec#send} and {@link HttpClientCodec#openStream}. */
        public ChannelHandler buildMultiplexed() {
            return new ClientStreams(settings(), http2Limits(Http2Limits.DEFAULT.maxResetsPerSecond()), priorKnowledge);
        }

        /** Returns a codec for one connection that speaks only HTTP/1.1, to the handlers behind it. */
        public ChannelHandler buildHttp1() {
            return new Http1Client(settings());
        }

        private ClientExchange.Settings settings() {
            return new ClientExchange.Settings(limits(), streams, decompresses, expansionLimit, deliversInterim);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
