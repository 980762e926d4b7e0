package io.reactor.benchmarks.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.AttributeKey;
import io.reactor.benchmarks.shared.Dialer;
import io.reactor.benchmarks.shared.NumberedFrames;
import io.reactor.benchmarks.shared.Work;
import java.io.IOException;

/** Netty's side of the client rows. Each checks a reply, and sends another request in its place. */
final class NettyClients {
    private static final AttributeKey<Integer> IN_FLIGHT = AttributeKey.valueOf("inFlight");

    private NettyClients() {}

    static void dial(NettyTransport transport, EventLoopGroup loop, ChannelHandler initializer)
            throws IOException, InterruptedException {
        Dialer.serve(
                transport,
                (server, inFlight) -> transport
                        .connector(loop)
                        .attr(IN_FLIGHT, inFlight)
                        .handler(initializer)
                        .connect(server)
                        .sync());
    }

    /** Has no validation, no aggregator, and no queue of the requests' methods. */
    static ChannelHandler[] http() {
        return new ChannelHandler[] {
            new HttpResponseDecoder(NettyHttp.unchecked()), new HttpRequestEncoder(), new OfHttp()
        };
    }

    abstract static class Caller extends NettyPipeline.Reply {
        abstract void send(ChannelHandlerContext ctx);

        @Override
        public final void channelActive(ChannelHandlerContext ctx) {
            for (int i = ctx.channel().attr(IN_FLIGHT).get(); i > 0; i--) {
                send(ctx);
            }
            ctx.flush();
        }

        @Override
        public final void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            ctx.fireExceptionCaught(cause).close();
        }
    }

    /** The encoder before it copies each payload at once. */
    static final class OfFrames extends Caller {
        private final NumberedFrames frames = new NumberedFrames();
        private final byte[] reply = new byte[NumberedFrames.BYTES];

        @Override
        void send(ChannelHandlerContext ctx) {
            ctx.write(Unpooled.wrappedBuffer(frames.next()), ctx.voidPromise());
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            var frame = (ByteBuf) message;
            frames.check(reply, frame.readBytes(reply).readableBytes());
            frame.release();
            send(ctx);
        }
    }

    private static final class OfHttp extends Caller {
        private static final AsciiString HOST = AsciiString.cached("127.0.0.1");

        private String text = "";

        @Override
        void send(ChannelHandlerContext ctx) {
            HttpHeaders headers = NettyHttp.UNCHECKED
                    .newHeaders()
                    .add(HttpHeaderNames.HOST, HOST)
                    .add(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.GZIP_DEFLATE);
            ctx.write(
                    new DefaultFullHttpRequest(
                            HttpVersion.HTTP_1_1,
                            HttpMethod.GET,
                            "/plaintext",
                            Unpooled.EMPTY_BUFFER,
                            headers,
                            EmptyHttpHeaders.INSTANCE),
                    ctx.voidPromise());
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (message instanceof HttpResponse head && head.status().code() != 200) {
                throw new IllegalStateException("Wrong response: " + head);
            }
            if (message instanceof HttpContent piece) {
                String more = piece.content().toString(US_ASCII);
                text = text.isEmpty() ? more : text + more;
                piece.release();
            }
            if (message instanceof LastHttpContent) {
                if (!text.equals(Work.GREETING)) {
                    throw new IllegalStateException("Wrong body: " + text);
                }
                text = "";
                send(ctx);
            }
        }
    }
}
