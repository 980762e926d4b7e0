package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.Multiplexer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import org.jspecify.annotations.Nullable;

/** The first handler of a stream's channel, which carries one exchange. The back end sends it faults as messages. */
public abstract class StreamHandler extends ExchangeHandler {
    private static final int MAX_WHOLE_BODY_BYTES = 4096;

    protected boolean outgoingEnded;

    protected StreamHandler(Exchange exchange) {
        super(exchange);
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpException fault) {
            exchange.fail(fault);
        } else {
            super.channelRead(ctx, message);
        }
    }

    /** A long body is queued as a buffer, so that the channel counts its bytes and sees them move. */
    @Override
    public void send(Object message, @Nullable Promise<Channel> promise) {
        if (message instanceof HttpMessage whole && !whole.isStreamed() && whole.bodyLength() > MAX_WHOLE_BODY_BYTES) {
            Buffer body = whole.body().share();
            ctx.write(whole.streamed());
            ctx.write(body);
            ctx.write(HttpEnd.of(), promise);
        } else {
            ctx.write(message, promise);
        }
    }

    @Override
    public void outgoingEnded() {
        outgoingEnded = true;
        Multiplexer.endOutput(ctx);
    }

    /** Output that ends before its message does can only be reset. */
    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        if (outgoingEnded) {
            ctx.shutdownOutput();
        } else {
            close(ctx);
        }
    }
}
