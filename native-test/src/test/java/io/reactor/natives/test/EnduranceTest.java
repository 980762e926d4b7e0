package io.reactor.natives.test;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.reactor.base.Future;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.codec.LengthFrames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** After many connections that end in every manner, descriptors and pooled bytes are back where they began. */
class EnduranceTest extends TransferContract {
    private static final int AT_ONCE = 50;

    private enum Manner {
        CLOSE,
        ABORT,
        HALF_CLOSE,
        CLOSE_WITH_OUTPUT_QUEUED,
        ABORT_WITH_OUTPUT_QUEUED,
        ABORT_WITH_INPUT_UNREAD,
        CLOSE_IN_MID_FRAME,
        ABORT_IN_MID_FILE,
        ABORT_IN_MID_STREAM,
        HANDLER_THROWS,
        ABORT_BEFORE_ACTIVE
    }

    private final AtomicInteger open = new AtomicInteger();
    private Path file;

    @Test
    void aThousandConnections() throws Exception {
        churn(1_000);
    }

    @Test
    @Tag("long")
    @Timeout(value = 30, unit = MINUTES)
    void aHundredThousandConnections() throws Exception {
        churn(100_000);
    }

    private void churn(int connections) throws Exception {
        file = sparseFile(64 * MIB);
        EventLoopGroup clients = group(settings -> settings);
        var before = OpenDescriptors.descriptors();
        long usedBefore = allocator.stats().usedBytes();
        var random = new Random(connections);
        for (int made = 0; made < connections; made += AT_ONCE) {
            Manner[] manners = Manner.values();
            Manner manner = manners[made / AT_ONCE % manners.length];
            // Each manner is taken by servers, by clients, and by both at once.
            List<Manner> atServers = Stream.generate(() -> random.nextBoolean() ? manner : null)
                    .limit(AT_ONCE)
                    .toList();
            var accepted = new AtomicInteger();
            // A new port each time, so that connections in TIME_WAIT cannot use up the clients' ports.
            Channel listener = listen(new ServerBootstrap(loops)
                    .childOption(ChannelOption.SO_SNDBUF, 16 * KIB)
                    .childPipeline(p -> take(p, atServers.get(accepted.getAndIncrement()))));
            var connects = new ArrayList<Future<Channel>>();
            for (int i = 0; i < AT_ONCE; i++) {
                Manner atClient = random.nextBoolean() ? manner : manners[random.nextInt(manners.length)];
                connects.add(new Bootstrap(clients)
                        .option(ChannelOption.SO_SNDBUF, 16 * KIB)
                        .pipeline(p -> take(p, atClient))
                        .connect(listener.localAddress()));
            }
            eventually("all clients have tried", () -> connects.stream().allMatch(Future::isDone));
            onLoop(loops, () -> {});
            done(listener.close());
            onLoop(loops, () -> {});
            eventually("all have ended, mostly by " + manner, () -> open.get() == 0);
        }
        OpenDescriptors.awaitBackTo(before);
        eventually("the pooled bytes are back", () -> allocator.stats().usedBytes() == usedBefore);
    }

    /** Without a manner, the channel echoes until its peer ends. */
    private void take(ChannelPipeline pipeline, Manner manner) {
        open.incrementAndGet();
        pipeline.channel().closeFuture().addListener(_ -> open.decrementAndGet());
        pipeline.addLast(LengthFrames.int32(), ECHO, new Actor(manner));
        if (manner == Manner.ABORT_BEFORE_ACTIVE) {
            pipeline.channel().write(text("never sent"));
            pipeline.channel().abort();
        }
    }

    private final class Actor extends ChannelHandler {
        private final Manner manner;

        Actor(Manner manner) {
            this.manner = manner;
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) throws Exception {
            if (manner == null) {
                ctx.write(text("greeting"));
                return;
            }
            switch (manner) {
                case CLOSE_WITH_OUTPUT_QUEUED, ABORT_WITH_OUTPUT_QUEUED -> ctx.write(zeros(200 * KIB));
                case ABORT_WITH_INPUT_UNREAD -> ctx.pauseReads();
                case CLOSE_IN_MID_FRAME ->
                    withoutFraming(ctx)
                            .write(allocator.allocate(5).writeInt(100).writeByte(0));
                case ABORT_IN_MID_FILE -> ctx.write(Transfer.of(file, 0, 8 * MIB));
                case ABORT_IN_MID_STREAM -> withoutFraming(ctx).write(Transfer.of(Files.newInputStream(file)));
                case HANDLER_THROWS -> throw new IllegalStateException("on purpose");
                default -> ctx.write(text("hello"));
            }
            ctx.flush();
            switch (manner) {
                case CLOSE, CLOSE_WITH_OUTPUT_QUEUED, CLOSE_IN_MID_FRAME -> ctx.close();
                case HALF_CLOSE -> ctx.shutdownOutput();
                case ABORT -> ctx.channel().abort();
                default -> ctx.channel().eventLoop().schedule(ctx.channel()::abort, 1, MILLISECONDS);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            ctx.close();
        }

        private static Channel withoutFraming(ChannelHandlerContext ctx) {
            ChannelPipeline pipeline = ctx.channel().pipeline();
            return pipeline.remove(pipeline.get(LengthFrames.class)).channel();
        }
    }
}
