package io.reactor.benchmarks.netty;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.rtsp.RtspDecoder;
import io.netty.handler.codec.rtsp.RtspEncoder;
import io.netty.handler.codec.rtsp.RtspHeaderNames;
import io.netty.handler.codec.rtsp.RtspResponseStatuses;
import io.netty.handler.codec.rtsp.RtspVersions;
import io.netty.util.ReferenceCountUtil;

/** Answers each RTSP request with 200 and its sequence number, with no validation and no aggregator. */
public final class NettyRtsp extends ChannelInboundHandlerAdapter {
    private NettyRtsp() {}

    public static ChannelHandler[] handlers() {
        return new ChannelHandler[] {new RtspDecoder(NettyHttp.unchecked()), new RtspEncoder(), new NettyRtsp()};
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpRequest request) {
            HttpHeaders headers = NettyHttp.UNCHECKED
                    .newHeaders()
                    .add(RtspHeaderNames.CSEQ, request.headers().get(RtspHeaderNames.CSEQ));
            ctx.write(
                    new DefaultFullHttpResponse(
                            RtspVersions.RTSP_1_0,
                            RtspResponseStatuses.OK,
                            Unpooled.EMPTY_BUFFER,
                            headers,
                            EmptyHttpHeaders.INSTANCE),
                    ctx.voidPromise());
        }
        ReferenceCountUtil.release(message);
    }
}
