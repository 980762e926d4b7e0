package io.reactor.examples;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.TypedHandler;
import io.reactor.codec.LengthFrames;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A server and a client in one process, for a first look. The real measurements are made by {@code ./bench}. */
final class Demo {
    private static final int FRAME_BYTES = 64;
    private static final int IN_FLIGHT = 512;
    private static final Duration LENGTH = Duration.ofSeconds(2);

    private Demo() {}

    static void run() throws InterruptedException, TimeoutException {
        try (var loops = EventLoopGroup.create(2)) {
            Channel server = new ServerBootstrap(loops)
                    .childPipeline(new Frames().childPipeline())
                    .bind("127.0.0.1", 0)
                    .await();
            System.out.println("Transport: " + loops.transport() + ", because " + loops.transportReason());

            var client = new Client();
            new Bootstrap(loops)
                    .pipeline(pipeline -> pipeline.addLast(LengthFrames.int32(), client))
                    .connect(server.localAddress())
                    .await();
            long replies = client.replies.await(LENGTH.multipliedBy(10));
            System.out.printf(
                    Locale.ROOT,
                    "Echoed %,d frames of %d bytes in %d seconds on one loopback connection: %,d a second%n",
                    replies,
                    FRAME_BYTES,
                    LENGTH.toSeconds(),
                    replies / LENGTH.toSeconds());
        }
    }

    /** Keeps numbered frames in flight, and checks that they come back in order. */
    private static final class Client extends TypedHandler<Buffer> {
        private static final byte[] PADDING = new byte[FRAME_BYTES - Long.BYTES];

        final Promise<Long> replies = Promise.create();

        private long sent;
        private long received;

        Client() {
            super(Buffer.class);
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            ctx.eventLoop().schedule(() -> replies.trySuccess(received), LENGTH.toMillis(), TimeUnit.MILLISECONDS);
            while (sent < IN_FLIGHT) {
                sendNext(ctx);
            }
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, Buffer frame) throws IOException {
            if (frame.readableBytes() != FRAME_BYTES || frame.readLong() != received++) {
                throw new IOException("A reply does not match its request");
            }
            if (!replies.isDone()) {
                sendNext(ctx);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            replies.tryFailure(cause);
            ctx.close();
        }

        private void sendNext(ChannelHandlerContext ctx) {
            ctx.write(ctx.allocator().allocate(FRAME_BYTES).writeLong(sent++).writeBytes(PADDING));
        }
    }
}
