package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterceptionTest extends PipelineFixture {
    @Test
    void theLoopFlushesWhatHandlersHold() {
        pipeline.addLast(new Batcher());
        Future<Channel> write = channel.writeWithFuture("1");
        assertFalse(write.isDone());
        assertSent("1");
        assertTrue(write.isSuccess());
    }

    @Test
    void flushSendsAtOnce() {
        Future<Channel> write = channel.writeWithFuture("1");
        channel.flush();
        assertTrue(write.isSuccess());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsWrittenOnTheWayOutIsFlushedBeforeTheEnd(boolean close) {
        pipeline.addLast(new Batcher(), new ChannelHandler() {
            @Override
            public void close(ChannelHandlerContext ctx) {
                ctx.write("bye");
                ctx.close();
            }

            @Override
            public void shutdownOutput(ChannelHandlerContext ctx) {
                ctx.write("bye");
                ctx.shutdownOutput();
            }
        });
        channel.write("1");
        Future<Channel> end = close ? channel.close() : channel.shutdownOutput();
        assertSent("1", "bye");
        assertTrue(end.isSuccess());
        assertTrue(embedded.isOutputEnded());
        assertEquals(close, !channel.isOpen());
    }

    @Test
    void aCloseFromInsideAWriteLosesNothing() {
        pipeline.addLast(new Batcher(), onWrite((ctx, message, promise) -> {
            ctx.write(message, promise);
            ctx.close();
        }));
        embedded.writeOutbound("last");
        assertSent("last");
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void aHandlerMayPutOffAClose() {
        pipeline.addLast(new ChannelHandler() {
            @Override
            public void close(ChannelHandlerContext ctx) {
                ctx.eventLoop().schedule(() -> ctx.close(), 1, TimeUnit.SECONDS);
            }
        });
        Future<Channel> closed = channel.close();
        embedded.advanceTime(Duration.ofMillis(999));
        assertTrue(channel.isOpen());
        embedded.advanceTime(Duration.ofMillis(10));
        assertTrue(closed.isSuccess());
    }

    @Test
    void aThrowingShutdownFailsItsFutureAndAThrowingCloseAborts() {
        var fault = new IOException("refused");
        pipeline.addLast(errorTaker(), new ChannelHandler() {
            @Override
            public void shutdownOutput(ChannelHandlerContext ctx) throws IOException {
                throw fault;
            }

            @Override
            public void close(ChannelHandlerContext ctx) throws IOException {
                throw fault;
            }
        });
        assertSame(fault, channel.shutdownOutput().cause());
        assertEquals(List.of(), errors);
        channel.close();
        assertFalse(embedded.isOutputEnded());
        assertTrue(channel.closeFuture().isSuccess());
        assertEquals(List.of(fault), errors);
    }

    @Test
    void inputGoesOnAfterTheOutputIsShut() {
        channel.shutdownOutput();
        embedded.writeInbound("1");
        assertReceived("1");
        assertFalse(channel.isWritable());
        embedded.endInput();
        assertTrue(channel.closeFuture().isSuccess());
    }
}
