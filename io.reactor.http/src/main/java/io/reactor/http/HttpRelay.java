package io.reactor.http;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPool;
import java.util.Objects;

/**
 * Makes the handler of a reverse proxy, which answers whatever reaches it by asking another server over a pooled
 * connection.
 *
 * {@snippet :
 * var origins = new Bootstrap(loops).pipeline(p -> p.addLast(HttpRelay.clientCodec().buildHttp1()));
 * ChannelPool pool = ChannelPool.builder(origins, "localhost", 8080).build();
 * server.childPipeline(p -> p.addLast(HttpRelay.serverCodec().build(e -> e.addLast(HttpRelay.to(pool)))));
 * }
 *
 * <p>Each side is read no faster than the other takes it, and a message that is cut on one side is cut on the other.
 * Hop-by-hop headers are dropped. After a 101 the two channels are {@linkplain Channel#link linked}, and the connection
 * leaves the pool.
 *
 * <p>A failure before the response has begun is logged, and answered with 502, with 504 if it is a timeout, or with 503
 * if the pool turns the request away. A whole request with an idempotent method is sent once more, on a new
 * connection, if its first came from the pool and turns out to have been closed. {@code CONNECT} gets 501.
 */
public final class HttpRelay {
    private HttpRelay() {}

    /** Returns a handler, for one channel, that relays to the pool's server. The pool stays the caller's. */
    public static ChannelHandler to(ChannelPool origin) {
        Objects.requireNonNull(origin, "origin");
        return routing((_, _) -> origin);
    }

    /** Returns a handler, for one channel, that relays each request to the server that the router picks. */
    public static ChannelHandler routing(Router router) {
        return new RelayHandler(Objects.requireNonNull(router, "router"));
    }

    /** Begins a codec for a proxy's clients, which streams every body. */
    public static HttpServerCodec.Builder serverCodec() {
        return HttpServerCodec.builder().streamIf(_ -> true);
    }

    /** Begins a codec for the pool's connections, which streams every body as it was sent, and delivers each 1xx. */
    public static HttpClientCodec.Builder clientCodec() {
        return HttpClientCodec.builder()
                .streamIf(_ -> true)
                .decompression(false)
                .interimResponses(true);
    }

    /** Picks the server for a request. */
    @FunctionalInterface
    public interface Router {
        /**
         * Runs on the client's loop, and does not own the request. This is the place to change the target or add headers:
         * the hop-by-hop ones are gone by now, so a client cannot have yours dropped by naming them in {@code Connection}.
         *
         * @throws HttpException to refuse the request, as from any handler
         */
        ChannelPool route(Channel client, HttpRequest request) throws HttpException;
    }
}
