package io.reactor.http.websocket;

import io.reactor.channel.ChannelHandler;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpServerCodec;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of WebSocket (RFC 6455 and 7692). Later handlers get a {@link WebSocketOpen} event, then
 * {@link WebSocketMessage}s, then a {@link WebSocketClose} event. Requests that are not for it go on to them as
 * {@link HttpRequest}s. It goes among the handlers of an {@link HttpServerCodec}, or by itself: then it puts one for
 * HTTP/1.1 before itself.
 *
 * {@snippet :
 * pipeline.addLast(WebSocketServerCodec.create(),
 *         ChannelHandler.onRead(WebSocketMessage.class, (ctx, message) -> ctx.write(message)));
 * }
 */
public final class WebSocketServerCodec {
    private WebSocketServerCodec() {}

    /** Returns a codec for one channel, with the default settings. */
    public static ChannelHandler create() {
        return builder().build();
    }

    /** Begins with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** A server's settings. */
    public static final class Builder extends WebSocketCodecBuilder<Builder> {
        private @Nullable String path;
        private Predicate<? super String> otherOrigins = _ -> false;

        private Builder() {}

        /** Takes handshakes only at this path, whatever their query. The default is at any. */
        public Builder path(String path) {
            this.path = Handshake.checkTarget(path);
            return this;
        }

        /**
         * Lets in pages of other sites, if their {@code Origin}, such as {@code https://example.com}, passes the test. It
         * runs on the loop. By default only the server's own pages get in, and clients that send no {@code Origin}.
         */
        public Builder allowOriginIf(Predicate<? super String> test) {
            otherOrigins = Objects.requireNonNull(test, "test");
            return this;
        }

        @Override
        public ChannelHandler build() {
            return new ServerHandshake(settings(), path, otherOrigins);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
