package io.reactor.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.BytesValue;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.JdkZlibEncoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.protobuf.ProtobufDecoder;
import io.netty.handler.codec.protobuf.ProtobufEncoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32FrameDecoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32LengthFieldPrepender;
import io.netty.handler.codec.string.LineEncoder;
import io.netty.handler.codec.string.LineSeparator;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.util.AsciiString;
import io.reactor.benchmarks.harness.BrowserRequest;
import io.reactor.benchmarks.netty.NettyHttp;
import io.reactor.benchmarks.netty.NettyRtsp;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.netty.NettyWebSocket;
import java.net.SocketAddress;
import java.util.List;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Netty's pipelines for {@link Codecs}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // connect is called first.
public class NettyCodecs extends CodecEcho<Loop.Netty> {
    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final int NO_LIMIT = 0;
    private static final List<AsciiString> FIELDS_READ =
            BrowserRequest.FIELDS_READ.stream().map(AsciiString::cached).toList();

    private Channel channel;

    @Override
    void connect(Loop.Netty loop, SocketAddress address, CodecLoad.Codec codec) throws InterruptedException {
        var bootstrap = new Bootstrap()
                .group(loop.group)
                .channelFactory(NettyTransport.chosen().socketChannels());
        channel = bootstrap.handler(new Sink()).connect(address).sync().channel();
        channel.pipeline().addLast(handlersOf(codec)).addLast(new Echo());
    }

    @Override
    void receive(byte[] bytes) {
        channel.pipeline()
                .fireChannelRead(channel.alloc().ioBuffer(bytes.length).writeBytes(bytes));
        channel.flush();
    }

    private ChannelHandler[] handlersOf(CodecLoad.Codec codec) {
        return switch (codec) {
            case PROTOBUF ->
                new ChannelHandler[] {
                    new ProtobufVarint32FrameDecoder(), new ProtobufDecoder(BytesValue.getDefaultInstance()),
                    new ProtobufVarint32LengthFieldPrepender(), new ProtobufEncoder()
                };
            case LINES ->
                new ChannelHandler[] {
                    new LineBasedFrameDecoder(MAX_LINE_BYTES),
                    new StringDecoder(UTF_8),
                    new LineEncoder(LineSeparator.UNIX, UTF_8)
                };
            case HTTP ->
                NettyHttp.handlers(request -> FIELDS_READ.forEach(
                        name -> fieldCharacters += request.headers().get(name).length()));
            case RTSP -> NettyRtsp.handlers();
            case DEFLATED_WEBSOCKET -> NettyWebSocket.compressingHandlers();
            case GZIP -> new ChannelHandler[] {new JdkZlibEncoder(ZlibWrapper.GZIP)};
            case GUNZIP -> new ChannelHandler[] {new JdkZlibDecoder(ZlibWrapper.GZIP, NO_LIMIT)};
        };
    }

    private static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.write(message, ctx.voidPromise());
        }
    }

    private final class Sink extends ChannelDuplexHandler {
        @Override
        public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
            var bytes = (ByteBuf) message;
            writtenBytes += bytes.readableBytes();
            bytes.release();
            promise.trySuccess();
        }

        @Override
        public void flush(ChannelHandlerContext ctx) {}

        /** The stream that a decoder is reading has no end. */
        @Override
        public void channelInactive(ChannelHandlerContext ctx) {}

        /** The peer ends the run with a reset. */
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable reset) {}
    }
}
