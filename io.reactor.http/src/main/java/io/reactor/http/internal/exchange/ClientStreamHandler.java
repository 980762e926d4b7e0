package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.HttpRequest;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A client's side of one stream. */
public final class ClientStreamHandler extends StreamHandler {
    public ClientStreamHandler(ClientExchange.Settings settings, @Nullable SocketAddress server) {
        super(new ClientExchange(settings));
        if (server != null) {
            ((ClientExchange) exchange).connectingTo(server);
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (message instanceof HttpRequest request) {
            if (outgoingEnded || request.isUpgrade() || request.method().equals("CONNECT")) {
                request.release();
                throw new IllegalStateException(
                        outgoingEnded
                                ? "A stream carries one request. Open another for the next."
                                : "CONNECT and upgrades need a connection of their own, not a stream");
            }
        }
        super.write(ctx, message, promise);
    }

    /** While the request goes on, the end of the response must not close the channel. */
    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        if (outgoingEnded) {
            ctx.fireChannelInputEnded();
        }
    }
}
