package io.reactor.benchmarks.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import io.reactor.benchmarks.shared.Work;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Netty's HTTP/1.1 servers for long bodies, with no validation and no cutting of what was read into smaller pieces. */
final class NettyHttpBodies {
    static final ByteBuf LARGE_BODY = Unpooled.unreleasableBuffer(
            Unpooled.directBuffer(Work.LARGE_BODY_BYTES).writeBytes(Work.largeBody()));

    private NettyHttpBodies() {}

    static ChannelHandler[] downloads() {
        return new ChannelHandler[] {decoder(), new HttpResponseEncoder(), new Download()};
    }

    static ChannelHandler[] uploads() {
        return new ChannelHandler[] {
            decoder(), new HttpResponseEncoder(), new HttpObjectAggregator(Work.LARGE_BODY_BYTES), new Upload()
        };
    }

    static ChannelHandler[] echo() {
        return new ChannelHandler[] {decoder(), new HttpResponseEncoder(), new StreamedEcho()};
    }

    private static ChannelHandler decoder() {
        return new HttpRequestDecoder(NettyHttp.unchecked().setMaxChunkSize(Work.LARGE_BODY_BYTES));
    }

    private static FullHttpResponse ok(ByteBuf body) {
        return NettyHttp.response(HttpResponseStatus.OK, body, Integer.toString(body.readableBytes()));
    }

    private static final class Download extends NettyPipeline.Reply {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (message instanceof HttpRequest) {
                ctx.write(ok(LARGE_BODY.duplicate()), ctx.voidPromise());
            }
            ReferenceCountUtil.release(message);
        }
    }

    private static final class Upload extends NettyPipeline.Reply {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            var request = (FullHttpRequest) message;
            var checksum = new CRC32C();
            for (ByteBuffer part : request.content().nioBuffers()) {
                checksum.update(part);
            }
            request.release();
            ctx.write(ok(ByteBufUtil.writeAscii(ctx.alloc(), Long.toString(checksum.getValue()))), ctx.voidPromise());
        }
    }

    private static final class StreamedEcho extends NettyPipeline.Reply {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (message instanceof HttpRequest) {
                HttpHeaders headers = NettyHttp.UNCHECKED
                        .newHeaders()
                        .add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_OCTET_STREAM)
                        .add(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED)
                        .add(HttpHeaderNames.DATE, NettyHttp.date());
                ctx.write(
                        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, headers),
                        ctx.voidPromise());
            } else {
                ctx.write(message, ctx.voidPromise());
            }
        }
    }
}
