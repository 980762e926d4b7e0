package io.reactor.http;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPool;
import io.reactor.http.internal.Statuses;
import io.reactor.http.internal.Targets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The client's end of a reverse proxy. It has one exchange at a time, on a connection or on a stream. */
final class RelayHandler extends ChannelHandler {
    private final HttpRelay.Router router;
    private @Nullable RelayedExchange exchange;

    RelayHandler(HttpRelay.Router router) {
        this.router = router;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) throws HttpException {
        if (message instanceof HttpRequest request) {
            begin(ctx, request);
        } else if (!(message instanceof Buffer || message instanceof HttpEnd)) {
            ctx.fireChannelRead(message);
        } else if (exchange != null) {
            exchange.relayRequest(message);
        } else {
            Ownership.discard(message);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        ctx.fireExceptionCaught(cause);
        if (exchange != null) {
            exchange.cancelIfClientHasGone();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (exchange != null) {
            exchange.cancel();
        }
    }

    private void begin(ChannelHandlerContext ctx, HttpRequest request) throws HttpException {
        exchange = null;
        if (request.method().equals("CONNECT")) {
            request.release();
            ctx.write(Statuses.refusal(501));
            return;
        }
        ChannelPool pool;
        try {
            // A whole URL would ask the origin to be a proxy itself. Its host is in Host already.
            request.removeHopByHopHeaders().target(Targets.withoutAuthority(request.target()));
            pool = Objects.requireNonNull(router.route(ctx.channel(), request), "The router gave no pool");
        } catch (HttpException | RuntimeException e) {
            request.close();
            throw e;
        }
        exchange = new RelayedExchange(ctx, pool, request);
        exchange.borrow();
    }
}
