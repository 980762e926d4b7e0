package io.reactor.http.internal.http2;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.HeapUse;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.exchange.ServerExchange;
import io.reactor.http.internal.exchange.StreamHandler;
import org.jspecify.annotations.Nullable;

/** A server's side of one HTTP/2 stream. After a 2xx to CONNECT it passes bytes both ways, as HTTP/1.1 does. */
final class ServerStreamHandler extends StreamHandler {
    /** The channel of a stream, with a few handlers. */
    private static final int STREAM_HEAP_BYTES = 2048;

    private final Http2Server connection;
    private boolean isConnect;
    private boolean isTunnel;
    private boolean closesAfterResponse;
    private @Nullable ReadPause untilAnswered;
    private long gatheredBytes;
    private @Nullable HttpMessage counted;

    ServerStreamHandler(ServerExchange.Settings settings, Http2Server connection) {
        super(new ServerExchange(settings));
        this.connection = connection;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (isTunnel) {
            ctx.fireChannelRead(message);
            return;
        }
        if (message instanceof HttpRequest request) {
            isConnect = request.method().equals("CONNECT");
            // It is not known when the application lets go of the head.
            HeapUse.setHeld(ctx, STREAM_HEAP_BYTES + Messages.fields(request).heapBytes());
        }
        super.channelRead(ctx, message);
        afterReading();
    }

    @Override
    public void channelReadResumed(ChannelHandlerContext ctx) {
        super.channelReadResumed(ctx);
        afterReading();
    }

    /** The request has shown its own end, and the channel closes by itself once the response has too. */
    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        if (isTunnel) {
            ctx.fireChannelInputEnded();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        super.handlerRemoved(ctx);
        connection.bodies.add(-gatheredBytes);
        gatheredBytes = 0;
    }

    @Override
    public void gathered(HttpMessage whole) {
        counted = connection.bodies.delivering(whole) ? whole : null;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (!isTunnel) {
            super.write(ctx, message, promise);
        } else if (message instanceof Buffer || message instanceof Transfer) {
            ctx.write(message, promise);
        } else {
            Ownership.discard(message);
            throw new IllegalArgumentException("A tunnel takes only Buffers and Transfers");
        }
    }

    @Override
    public void send(Object message, @Nullable Promise<Channel> promise) {
        if (message instanceof HttpResponse response && !response.isInterim()) {
            var server = (ServerExchange) exchange;
            if (counted != null) {
                connection.bodies.answered(counted);
                counted = null;
            }
            isTunnel = server.switches();
            closesAfterResponse =
                    server.isLast() || Messages.fields(response).containsToken(Keyword.CONNECTION, "close");
            if (isTunnel) {
                response.streamed();
            }
        }
        super.send(message, promise);
    }

    @Override
    public void outgoingEnded() {
        if (isTunnel) {
            outgoingEnded = true;
            if (untilAnswered != null) {
                untilAnswered.resume();
            }
        } else if (closesAfterResponse) {
            outgoingEnded = true;
            ctx.close();
        } else {
            super.outgoingEnded();
        }
    }

    private void afterReading() {
        if (isConnect && !outgoingEnded && untilAnswered == null && !exchange.isHolding()) {
            untilAnswered = ctx.pauseReads();
        }
        long change = exchange.gatheredBytes() - gatheredBytes;
        gatheredBytes += change;
        if (!connection.bodies.add(change)) {
            exchange.fail(new HttpException(503, "Too many large bodies are arriving on this connection"));
        }
    }
}
