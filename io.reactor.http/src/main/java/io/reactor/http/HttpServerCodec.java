package io.reactor.http;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.codec.internal.Checks;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.exchange.ServerExchange;
import io.reactor.http.internal.http2.Http2Limits;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Makes the handler that speaks HTTP for one connection of a server. The application's handlers read
 * {@link HttpRequest}s and write {@link HttpResponse}s. They are added to the connection itself under HTTP/1.1, and to the
 * channel of each stream under HTTP/2, which is chosen by ALPN or, in the clear, by the client's first bytes.
 *
 * {@snippet :
 * pipeline.addLast(HttpServerCodec.create(exchange -> exchange.addLast(
 *         ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> ctx.write(HttpResponse.text(200, "Hello"))))));
 * }
 *
 * <p>A request may be answered at any time and from any thread. The next is delivered only after that, so responses
 * cannot get out of order. A bad request is refused by the codec, and handlers then get an {@link HttpException}. If the
 * channel is closed while a request is unanswered, as after an error that no handler took, the client gets a 500.
 *
 * <p>After a 101, or a 2xx to {@code CONNECT}, written bytes pass unchanged. As soon as the current callback has returned
 * and reads are not paused, the codec leaves the pipeline and hands on the bytes that followed the request.
 */
public final class HttpServerCodec {
    private HttpServerCodec() {}

    /** Returns a codec with the default settings, as {@link Builder#build(Consumer)} does. */
    public static ChannelHandler create(Consumer<ChannelPipeline> handlers) {
        return builder().build(handlers);
    }

    /** Begins with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** The settings of a server's codec. */
    public static final class Builder extends HttpCodecBuilder<Builder> {
        private Predicate<? super HttpRequest> streams = _ -> false;
        private boolean compresses;
        private int minBodyBytesPerSecond = 256;
        private boolean speaksHttp2 = true;
        private int maxResetsPerSecond = Http2Limits.DEFAULT.maxResetsPerSecond();

        private Builder() {
            super(Limits.DEFAULT.headTimeout());
        }

        /**
         * Delivers the requests with a body that pass the test as soon as their head has come, and their bodies in
         * pieces. The test runs on the channel's loop, and does not own the request. By default none is streamed.
         */
        public Builder streamIf(Predicate<? super HttpRequest> test) {
            streams = Objects.requireNonNull(test, "test");
            return this;
        }

        /**
         * Sets whether text of 1 KiB or more is sent as gzip or deflate to clients that accept it. It is off by
         * default, because the size of a compressed page can give away a secret in it, even under TLS.
         */
        public Builder compression(boolean enabled) {
            compresses = enabled;
            return this;
        }

        /**
         * Sets how fast a body that is read whole must arrive, measured over each {@code idleTimeout}. A slower one gets
         * 408. The default is 256, and zero allows any rate. A streamed body may be as slow as it likes.
         */
        public Builder minBodyBytesPerSecond(int bytes) {
            minBodyBytesPerSecond = Checks.inRange("minBodyBytesPerSecond", bytes, 0, Integer.MAX_VALUE);
            return this;
        }

        /** Sets whether HTTP/2 is spoken, which is the default. If it is not, do not offer {@code h2} in ALPN. */
        public Builder http2(boolean enabled) {
            speaksHttp2 = enabled;
            return this;
        }

        /**
         * Limits how many HTTP/2 streams a client may cancel, or have refused, on one connection. Ten seconds' worth may
         * come at once. The default is 100.
         */
        public Builder maxResetsPerSecond(int count) {
            maxResetsPerSecond = Checks.inRange("maxResetsPerSecond", count, 1, 1 << 20);
            return this;
        }

        /**
         * Returns a codec for one connection that speaks HTTP/1.1 or HTTP/2. Add it last: a handler behind it would see
         * no request of HTTP/2, so if one there reads, the connection fails with {@link IllegalStateException}. The codec
         * gives way to the codec of the client's version, which takes over its name.
         *
         * @param handlers adds the application's handlers, on the loop: once for an HTTP/1.1 connection, or once for each
         *     HTTP/2 stream. That is when the client's first bytes have come, so a client that sends none gets no handlers.
         */
        public ChannelHandler build(Consumer<ChannelPipeline> handlers) {
            return new ServerVersionSwitch(
                    settings(),
                    speaksHttp2 ? http2Limits(maxResetsPerSecond) : null,
                    Objects.requireNonNull(handlers, "handlers"));
        }

        private ServerExchange.Settings settings() {
            return new ServerExchange.Settings(limits(), streams, compresses, minBodyBytesPerSecond);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
