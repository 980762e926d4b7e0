package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Puts an {@link Exchange} in a pipeline. As it is, it suits a channel that carries HTTP's messages rather than bytes.
 * The heads that it reads are streamed, or have no body.
 */
public class ExchangeHandler extends ChannelHandler implements Wire {
    protected final Exchange exchange;

    @SuppressWarnings("NullAway.Init") // Set when the handler is added, before any other call.
    protected ChannelHandlerContext ctx;

    public ExchangeHandler(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        this.ctx = ctx;
        exchange.attach(ctx, this);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        exchange.release();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        exchange.receive(message);
        exchange.chargeForGathered();
    }

    @Override
    public void channelReadResumed(ChannelHandlerContext ctx) {
        exchange.resume();
    }

    @Override
    public boolean hasUnreadInput() {
        return exchange.isHolding();
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return exchange.passesTransfer(transfer);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        exchange.write(message, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
        exchange.flush();
        ctx.flush();
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        exchange.closing();
        ctx.close();
    }

    @Override
    public void send(Object message, @Nullable Promise<Channel> promise) {
        ctx.write(message, promise);
    }
}
