package io.reactor.benchmarks.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2RemoteFlowController;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.UniformStreamByteDistributor;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import io.reactor.benchmarks.shared.Work;

/**
 * Netty's frame codec and multiplex handler at their leanest: no validation of headers, no priority tree, one handler
 * for all streams, a response built from constants, and water marks that let a large body go in large writes.
 */
@ChannelHandler.Sharable
final class NettyHttp2 extends ChannelInboundHandlerAdapter {

    static final NettyHttp2 SMALL = new NettyHttp2(NettyHttp.BODY);
    static final NettyHttp2 LARGE = new NettyHttp2(NettyHttpBodies.LARGE_BODY);

    private static final AsciiString PATH = AsciiString.cached("/plaintext");

    private final ByteBuf body;
    private final AsciiString bodyLength;

    private NettyHttp2(ByteBuf body) {
        this.body = body;
        bodyLength = AsciiString.cached(Integer.toString(body.readableBytes()));
    }

    ChannelHandler[] handlers() {
        return new ChannelHandler[] {new LeanBuilder().build(), new Http2MultiplexHandler(this), new Connection()};
    }

    /** Each write goes to the connection, which flushes once for a batch of reads. */
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof Http2HeadersFrame request) {
            var status =
                    PATH.contentEquals(request.headers().path()) ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND;
            Http2Headers headers = new DefaultHttp2Headers(false, 4)
                    .status(status.codeAsText())
                    .add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                    .add(HttpHeaderNames.CONTENT_LENGTH, bodyLength)
                    .add(HttpHeaderNames.DATE, NettyHttp.date());
            ctx.write(new DefaultHttp2HeadersFrame(headers), ctx.voidPromise());
            ctx.write(new DefaultHttp2DataFrame(body.duplicate(), true), ctx.voidPromise());
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
        ctx.flush();
    }

    /** The load ends by closing its connections in the middle of responses. */
    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        ctx.close();
    }

    private static final class LeanBuilder extends Http2FrameCodecBuilder {
        LeanBuilder() {
            var connection = new DefaultHttp2Connection(true);
            connection
                    .remote()
                    .flowController(new DefaultHttp2RemoteFlowController(
                            connection, new UniformStreamByteDistributor(connection)));
            connection(connection);
            validateHeaders(false);
            gracefulShutdownTimeoutMillis(0);
        }
    }

    private static final class Connection extends ChannelInboundHandlerAdapter {
        @Override
        public void handlerAdded(ChannelHandlerContext ctx) {
            ctx.channel()
                    .config()
                    .setWriteBufferWaterMark(
                            new WriteBufferWaterMark(Work.LARGE_BODY_BYTES / 2, Work.LARGE_BODY_BYTES));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            ctx.close();
        }
    }
}
