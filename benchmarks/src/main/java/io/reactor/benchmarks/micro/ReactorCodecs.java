package io.reactor.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.BytesValue;
import io.reactor.base.Promise;
import io.reactor.benchmarks.harness.BrowserRequest;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.Compression;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Protobuf;
import io.reactor.codec.Strings;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.rtsp.RtspCodec;
import io.reactor.http.rtsp.RtspRequest;
import io.reactor.http.rtsp.RtspResponse;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Our pipelines for {@link Codecs}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // connect is called first.
public class ReactorCodecs extends CodecEcho<Loop.Reactor> {
    private Channel channel;

    @Override
    void connect(Loop.Reactor loop, SocketAddress address, CodecLoad.Codec codec) throws InterruptedException {
        channel = new Bootstrap(loop.group)
                .pipeline(pipeline -> pipeline.addLast(new Sink()).addLast(handlersOf(codec)))
                .connect(address)
                .await();
    }

    @Override
    void receive(byte[] bytes) {
        channel.pipeline().fireChannelRead(channel.allocator().copyOf(bytes));
        channel.flush();
    }

    private ChannelHandler[] handlersOf(CodecLoad.Codec codec) {
        ChannelHandler echo = ChannelHandler.onRead((ctx, message) -> ctx.write(message));
        return switch (codec) {
            case PROTOBUF ->
                new ChannelHandler[] {
                    Protobuf.delimited(BytesValue::parseFrom, BytesValue.class, BytesValue::toByteArray), echo
                };
            case LINES -> new ChannelHandler[] {DelimitedFrames.lines(), Strings.frames(UTF_8), echo};
            case HTTP ->
                new ChannelHandler[] {
                    HttpServerCodec.create(
                            exchange -> exchange.addLast(ChannelHandler.onRead(HttpRequest.class, this::answer)))
                };
            case RTSP ->
                new ChannelHandler[] {
                    RtspCodec.create(),
                    ChannelHandler.onRead(RtspRequest.class, (ctx, request) -> ctx.write(RtspResponse.to(request, 200)))
                };
            case DEFLATED_WEBSOCKET ->
                new ChannelHandler[] {
                    WebSocketServerCodec.builder().compression(true).build(), echo
                };
            case GZIP -> new ChannelHandler[] {Compression.GZIP.encoder(), echo};
            case GUNZIP -> new ChannelHandler[] {Compression.GZIP.decoder(), echo};
        };
    }

    private void answer(ChannelHandlerContext ctx, HttpRequest request) {
        for (String name : BrowserRequest.FIELDS_READ) {
            fieldCharacters +=
                    Objects.requireNonNull(request.headers().get(name)).length();
        }
        int status = request.path().equals("/plaintext") ? 200 : 404;
        ctx.write(HttpResponse.of(status).header("Content-Type", "text/plain").body("Hello, World!"));
    }

    private final class Sink extends ChannelHandler {
        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
            try (var bytes = (Buffer) message) {
                writtenBytes += bytes.readableBytes();
            }
        }

        @Override
        public void flush(ChannelHandlerContext ctx) {}

        /** The stream that a decoder is reading has no end. */
        @Override
        public void channelInputEnded(ChannelHandlerContext ctx) {}
    }
}
