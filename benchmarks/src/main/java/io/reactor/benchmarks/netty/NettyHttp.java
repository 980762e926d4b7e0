package io.reactor.benchmarks.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import io.reactor.benchmarks.shared.Work;
import java.util.Date;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Netty's HTTP server at its leanest: no validation of headers, no aggregator, no keep-alive or HEAD handling, and a
 * response built from constants.
 */
public final class NettyHttp extends ChannelInboundHandlerAdapter {
    static final HttpHeadersFactory UNCHECKED =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);
    static final ByteBuf BODY =
            Unpooled.unreleasableBuffer(Unpooled.directBuffer().writeBytes(Work.GREETING.getBytes(US_ASCII)));
    private static final AsciiString BODY_LENGTH = AsciiString.cached(Integer.toString(BODY.readableBytes()));
    private static volatile AsciiString date = now();

    static {
        Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
                .scheduleAtFixedRate(() -> date = now(), 1, 1, TimeUnit.SECONDS);
    }

    private final Consumer<HttpRequest> reader;

    private NettyHttp(Consumer<HttpRequest> reader) {
        this.reader = reader;
    }

    /** Returns a connection's handlers, which show each request to the reader before they answer it. */
    public static ChannelHandler[] handlers(Consumer<HttpRequest> reader) {
        return new ChannelHandler[] {
            new HttpRequestDecoder(unchecked()), new HttpResponseEncoder(), new NettyHttp(reader)
        };
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpRequest request) {
            reader.accept(request);
            ctx.write(response(statusFor(request), BODY.duplicate(), BODY_LENGTH), ctx.voidPromise());
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
        ctx.flush();
    }

    static HttpDecoderConfig unchecked() {
        return new HttpDecoderConfig().setHeadersFactory(UNCHECKED);
    }

    static HttpResponseStatus statusFor(HttpRequest request) {
        return request.uri().equals("/plaintext") ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND;
    }

    static FullHttpResponse response(HttpResponseStatus status, ByteBuf body, CharSequence length) {
        HttpHeaders headers = UNCHECKED
                .newHeaders()
                .add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                .add(HttpHeaderNames.CONTENT_LENGTH, length)
                .add(HttpHeaderNames.DATE, date);
        return new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body, headers, EmptyHttpHeaders.INSTANCE);
    }

    static AsciiString date() {
        return date;
    }

    @SuppressWarnings("JavaUtilDate") // Netty's formatter takes one.
    private static AsciiString now() {
        return new AsciiString(DateFormatter.format(new Date()));
    }
}
