package io.reactor.benchmarks.netty;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshakerFactory;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketServerCompressionHandler;

/**
 * Netty's WebSocket echo at its leanest. After the handshake only the frame decoder and encoder are left: no protocol
 * handler, no aggregator, and no check of UTF-8 unless the load is text.
 */
public final class NettyWebSocket extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final int MAX_FRAME_BYTES = 16 << 20;

    private final boolean checksText;

    private NettyWebSocket(boolean checksText) {
        this.checksText = checksText;
    }

    static ChannelHandler[] handlers(boolean checksText) {
        return new ChannelHandler[] {new HttpServerCodec(), new HttpObjectAggregator(0), new NettyWebSocket(checksText)
        };
    }

    /** Returns the same for binary messages, with permessage-deflate. */
    public static ChannelHandler[] compressingHandlers() {
        return new ChannelHandler[] {
            new HttpServerCodec(),
            new HttpObjectAggregator(0),
            new WebSocketServerCompressionHandler(0),
            new NettyWebSocket(false)
        };
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
        new WebSocketServerHandshakerFactory("/", null, true, MAX_FRAME_BYTES)
                .newHandshaker(request)
                .handshake(ctx.channel(), request);
        if (checksText) {
            ctx.pipeline().addLast(new Utf8FrameValidator());
        }
        ctx.pipeline().addLast(new NettyPipeline.Reply()).remove(this);
    }
}
