package io.reactor.benchmarks.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.reactor.benchmarks.shared.Work;

/** Netty as it is usually written: stock handlers with their checks, and writeAndFlush. Its JVM gets no tuning flags. */
final class NettyUntuned {
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final byte[] GREETING = Work.GREETING.getBytes(US_ASCII);

    private NettyUntuned() {}

    static ChannelHandler[] frames() {
        return new ChannelHandler[] {NettyPipeline.frameDecoder(), new LengthFieldPrepender(Integer.BYTES), new Echo()};
    }

    static ChannelHandler[] http() {
        return new ChannelHandler[] {new HttpServerCodec(), new HttpObjectAggregator(MAX_BODY_BYTES), new Greeter()};
    }

    static ChannelHandler[] webSocket() {
        return new ChannelHandler[] {
            new HttpServerCodec(),
            new HttpObjectAggregator(MAX_BODY_BYTES),
            new WebSocketServerProtocolHandler("/"),
            new Echo()
        };
    }

    private static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.writeAndFlush(message);
        }
    }

    private static final class Greeter extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
            var response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, NettyHttp.statusFor(request), Unpooled.wrappedBuffer(GREETING));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, GREETING.length)
                    .set(HttpHeaderNames.DATE, NettyHttp.date());
            ctx.writeAndFlush(response);
        }
    }
}
