package io.reactor.http;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;

/** Sends one whole request on a stream of its own, and gives its response to a future. */
final class WholeExchange extends ChannelHandler {
    private final Promise<HttpResponse> promise;

    private WholeExchange(Promise<HttpResponse> promise) {
        this.promise = promise;
    }

    static Future<HttpResponse> begin(Channel connection, HttpRequest request) {
        Promise<HttpResponse> promise = connection.eventLoop().newPromise();
        Future<Channel> opening;
        request.keep();
        try {
            if (request.isStreamed()) {
                throw new IllegalArgumentException("A streamed request needs a stream: call openStream");
            }
            opening = ClientStreams.open(connection, true, pipeline -> pipeline.addLast(new WholeExchange(promise)));
        } catch (RuntimeException e) {
            request.release();
            throw e;
        }
        opening.addListener(opened -> {
            if (opened.isSuccess()) {
                opened.resultNow().write(request);
            } else {
                request.release();
                promise.tryFailure(Objects.requireNonNull(opened.cause()));
            }
        });
        promise.addListener(result -> {
            if (!result.isSuccess() && !opening.cancel(false) && opening.isSuccess()) {
                opening.resultNow().abort();
            }
        });
        return promise;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (!(message instanceof HttpResponse response && promise.trySuccess(response))) {
            Ownership.discard(message);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        promise.tryFailure(cause);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (!promise.isDone()) {
            promise.tryFailure(new ClosedChannelException());
        }
    }
}
