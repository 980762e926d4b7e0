package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** An embedded channel that is checked for leaks after each test, and handlers that log what they see. */
abstract class PipelineFixture {
    final List<String> log = new ArrayList<>();
    final List<Throwable> errors = new ArrayList<>();
    final EmbeddedChannel embedded = new EmbeddedChannel();
    final Channel channel = embedded.channel();
    final ChannelPipeline pipeline = channel.pipeline();

    @AfterEach
    void closeAndCheckLeaks() {
        embedded.close();
    }

    Buffer bytes(int length) {
        return embedded.allocator().copyOf(new byte[length]);
    }

    /** Checks what was logged since the last check. */
    void assertLog(String... expected) {
        embedded.runPendingTasks();
        assertEquals(List.of(expected), log);
        log.clear();
    }

    void assertSent(Object... expected) {
        assertEquals(List.of(expected), drain(() -> embedded.readOutbound(Object.class)));
    }

    void assertReceived(Object... expected) {
        assertEquals(List.of(expected), drain(() -> embedded.readInbound(Object.class)));
    }

    static void onAnotherThread(Runnable action) {
        CompletableFuture.runAsync(action, Thread::startVirtualThread).join();
    }

    ChannelHandler errorTaker() {
        return new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                errors.add(cause);
            }
        };
    }

    static ChannelHandler onWrite(Writer writer) {
        return new ChannelHandler() {
            @Override
            public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) throws Exception {
                writer.write(ctx, message, promise);
            }
        };
    }

    private static List<Object> drain(Supplier<Object> source) {
        return Stream.generate(source).takeWhile(message -> message != null).toList();
    }

    interface Writer {
        void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) throws Exception;
    }

    /** Appends its mark to messages in both directions, so that a message shows its route. */
    static class Stamp extends ChannelHandler {
        private final String mark;
        ChannelHandlerContext context;

        Stamp(String mark) {
            this.mark = mark;
        }

        @Override
        public void handlerAdded(ChannelHandlerContext ctx) {
            context = ctx;
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ctx.fireChannelRead(message + mark);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            ctx.write(message + mark, promise);
        }
    }

    /** Holds writes until a flush. */
    static final class Batcher extends ChannelHandler {
        private final List<Runnable> held = new ArrayList<>();

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            held.add(() -> ctx.write(message, promise));
        }

        @Override
        public void flush(ChannelHandlerContext ctx) {
            held.forEach(Runnable::run);
            held.clear();
            ctx.flush();
        }
    }
}
