package io.reactor.benchmarks.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.FixedLengthFrameDecoder;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.MessageToByteEncoder;
import io.reactor.benchmarks.shared.TenClasses;
import io.reactor.benchmarks.shared.Work;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which a Netty server does the work of our examples. */
public enum NettyPipeline {
    /** For a row that brings its own handlers, or has another rival. */
    NONE("none"),
    ECHO("no codec"),
    ECHO_SMALL("no codec, 2 KiB reads"),
    FRAMES_PREPENDED("LengthFieldPrepender"),
    FRAMES_COPIED("MessageToByteEncoder"),
    FRAMES_HAND_BATCHED("replies batched by hand"),
    FRAMES_LARGE("LengthFieldPrepender, reads of up to 1 MiB"),
    FRAMES_COMPOSITE("composite cumulator, reads of up to 1 MiB"),
    FRAMES_TEN_HANDLERS("MessageToByteEncoder"),
    FRAMES_CLIENT("MessageToByteEncoder"),
    FRAMES_UNTUNED("default settings, writeAndFlush"),
    /** Frames, with {@link #HTTP} and {@link #WEBSOCKET} on listeners of their own. */
    MIXED("each protocol as in its own row"),
    UDP_ECHO("batched reads if native"),
    UDP_ECHO_UNBATCHED("single reads"),
    UDP_BURSTS("a DatagramPacket each, one flush"),
    UDP_HAND_SEGMENTED("SegmentedDatagramPacket"),
    FRAMES_STAGED("MessageToByteEncoder, DefaultEventExecutor"),
    BROADCAST("DefaultChannelGroup without promises"),
    PROXY("same loop, autoRead by writability"),
    HTTP("no validation, constant headers"),
    HTTP_DOWNLOAD("no validation"),
    HTTP_UPLOAD("no validation, aggregator, reads of up to 1 MiB"),
    HTTP_ECHO("no validation"),
    HTTP_CLIENT("no validation, no aggregator"),
    HTTP_UNTUNED("default settings, aggregator, writeAndFlush"),
    HTTP2("frame codec and multiplex handler, no validation"),
    HTTP2_LARGE("frame codec and multiplex handler, 1 MiB water mark"),
    WEBSOCKET("bare frame codec"),
    WEBSOCKET_TEXT("bare frame codec, Utf8FrameValidator"),
    WEBSOCKET_UNTUNED("default settings, protocol handler, writeAndFlush"),
    FILES("DefaultFileRegion");

    private static final int MAX_FRAME_BYTES = Integer.BYTES + (16 << 20);
    private static final int MAX_LINE_BYTES = 4096;
    private static final TenClasses<ChannelHandler> COUNTERS =
            new TenClasses<>(MethodHandles.lookup(), NettyByteCounter.class, ChannelHandler.class);

    private final String label;

    NettyPipeline(String label) {
        this.label = label;
    }

    public boolean isDatagram() {
        return this == UDP_ECHO || this == UDP_ECHO_UNBATCHED || this == UDP_BURSTS || this == UDP_HAND_SEGMENTED;
    }

    /** Returns whether it stands for Netty as people usually write and start it. */
    public boolean isUntuned() {
        return this == FRAMES_UNTUNED || this == HTTP_UNTUNED || this == WEBSOCKET_UNTUNED;
    }

    boolean isClient() {
        return this == FRAMES_CLIENT || this == HTTP_CLIENT;
    }

    public boolean runsOn(NettyTransport transport) {
        return this != UDP_HAND_SEGMENTED || transport != NettyTransport.NIO;
    }

    ChannelHandler[] newHandlers(Path root) {
        return switch (this) {
            case ECHO, ECHO_SMALL -> new ChannelHandler[] {new Reply()};
            case FRAMES_PREPENDED, FRAMES_LARGE ->
                new ChannelHandler[] {frameDecoder(), new LengthFieldPrepender(Integer.BYTES), new Reply()};
            case FRAMES_COMPOSITE -> {
                ByteToMessageDecoder decoder = frameDecoder();
                decoder.setCumulator(ByteToMessageDecoder.COMPOSITE_CUMULATOR);
                yield new ChannelHandler[] {decoder, new LengthFieldPrepender(Integer.BYTES), new Reply()};
            }
            case FRAMES_TEN_HANDLERS -> {
                var handlers = new ArrayList<ChannelHandler>(List.of(frameDecoder(), new CopyingEncoder()));
                handlers.addAll(COUNTERS.instances());
                handlers.add(new Reply());
                yield handlers.toArray(ChannelHandler[]::new);
            }
            case FRAMES_CLIENT ->
                new ChannelHandler[] {frameDecoder(), new CopyingEncoder(), new NettyClients.OfFrames()};
            case FRAMES_UNTUNED -> NettyUntuned.frames();
            case FRAMES_COPIED, MIXED -> new ChannelHandler[] {frameDecoder(), new CopyingEncoder(), new Reply()};
            case FRAMES_HAND_BATCHED -> new ChannelHandler[] {frameDecoder(), new BatchedReply()};
            case UDP_ECHO, UDP_ECHO_UNBATCHED -> new ChannelHandler[] {new NettyDatagrams.Copies(1)};
            case UDP_BURSTS -> new ChannelHandler[] {new NettyDatagrams.Copies(Work.BURST)};
            case UDP_HAND_SEGMENTED -> new ChannelHandler[] {new NettyDatagrams.Segmented()};
            case FRAMES_STAGED -> new ChannelHandler[] {frameDecoder(), new CopyingEncoder(), new NettyParts.Staging()};
            case BROADCAST ->
                new ChannelHandler[] {new FixedLengthFrameDecoder(Work.BROADCAST_BYTES), new NettyParts.Broadcast()};
            case PROXY -> new ChannelHandler[] {new NettyParts.Proxy()};
            case HTTP2 -> NettyHttp2.SMALL.handlers();
            case HTTP2_LARGE -> NettyHttp2.LARGE.handlers();
            case HTTP -> NettyHttp.handlers(_ -> {});
            case HTTP_DOWNLOAD -> NettyHttpBodies.downloads();
            case HTTP_UPLOAD -> NettyHttpBodies.uploads();
            case HTTP_ECHO -> NettyHttpBodies.echo();
            case HTTP_CLIENT -> NettyClients.http();
            case HTTP_UNTUNED -> NettyUntuned.http();
            case WEBSOCKET_UNTUNED -> NettyUntuned.webSocket();
            case WEBSOCKET, WEBSOCKET_TEXT -> NettyWebSocket.handlers(this == WEBSOCKET_TEXT);
            case FILES -> new ChannelHandler[] {new LineBasedFrameDecoder(MAX_LINE_BYTES), new NettyFiles(root)};
            case NONE -> throw new IllegalStateException("This row has no pipeline");
        };
    }

    @Override
    public String toString() {
        return label;
    }

    static ByteToMessageDecoder frameDecoder() {
        return new LengthFieldBasedFrameDecoder(MAX_FRAME_BYTES, 0, Integer.BYTES, 0, Integer.BYTES);
    }

    private static void encodeFrame(ByteBuf frame, ByteBuf out) {
        out.writeInt(frame.readableBytes()).writeBytes(frame);
    }

    /** Writes each message back, and flushes once for a batch of reads. */
    @ChannelHandler.Sharable
    public static class Reply extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.write(message, ctx.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            ctx.flush();
        }
    }

    /** Queues one buffer for a frame, where the prepender queues two. */
    private static final class CopyingEncoder extends MessageToByteEncoder<ByteBuf> {
        CopyingEncoder() {
            super(ByteBuf.class);
        }

        @Override
        protected ByteBuf allocateBuffer(ChannelHandlerContext ctx, ByteBuf frame, boolean preferDirect) {
            return ctx.alloc().ioBuffer(Integer.BYTES + frame.readableBytes());
        }

        @Override
        protected void encode(ChannelHandlerContext ctx, ByteBuf frame, ByteBuf out) {
            encodeFrame(frame, out);
        }
    }

    /** Bypasses the outbound pipeline: all replies to one batch of reads go into one buffer. */
    private static final class BatchedReply extends ChannelInboundHandlerAdapter {
        private static final int INITIAL_BYTES = 16 << 10;

        private @Nullable ByteBuf replies;

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (replies == null) {
                replies = ctx.alloc().ioBuffer(INITIAL_BYTES);
            }
            var frame = (ByteBuf) message;
            encodeFrame(frame, replies);
            frame.release();
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            ByteBuf batch = replies;
            if (batch != null) {
                replies = null;
                ctx.writeAndFlush(batch, ctx.voidPromise());
            }
        }
    }
}
