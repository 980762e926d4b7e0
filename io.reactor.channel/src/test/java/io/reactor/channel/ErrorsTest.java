package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorsTest extends PipelineFixture {
    private final IllegalStateException fault = new IllegalStateException("fault");
    private final ChannelHandler failsReads = ChannelHandler.onRead((_, _) -> {
        throw fault;
    });
    private final ChannelHandler failsWrites = onWrite((_, _, _) -> {
        throw fault;
    });

    @Test
    void anInboundErrorGoesToItsOwnHandlerAndThenOnwards() {
        pipeline.addLast(errorTaker(), new ChannelHandler() {
            @Override
            public void channelRead(ChannelHandlerContext ctx, Object message) {
                throw fault;
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                log.add("own " + cause.getMessage());
                ctx.fireExceptionCaught(cause);
            }
        });
        assertSame(fault, assertThrows(IllegalStateException.class, () -> embedded.writeInbound("1", "2")));
        assertLog("own fault");
        assertEquals(List.of(), errors);
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void aTakenErrorLeavesTheChannelOpen() {
        pipeline.addLast(failsReads, errorTaker());
        embedded.writeInbound("1", "2");
        assertEquals(List.of(fault, fault), errors);
        assertTrue(channel.isActive());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatExceptionCaughtThrowsGoesToTheNextHandler(boolean rethrows) {
        RuntimeException thrown = rethrows ? fault : new ArithmeticException();
        var thrower = new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                throw thrown;
            }
        };
        pipeline.addLast(failsReads, thrower, errorTaker());
        embedded.writeInbound("1");
        assertEquals(List.of(thrown), errors);
        assertEquals(rethrows ? List.of() : List.of(fault), List.of(thrown.getSuppressed()));
    }

    @Test
    void aFailedWriteIsReportedOnceToWhoeverWatches() {
        pipeline.addLast(errorTaker(), failsWrites);
        assertSame(fault, channel.writeWithFuture("watched").cause());
        assertEquals(List.of(), errors);
        embedded.writeOutbound("unwatched");
        assertEquals(List.of(fault), errors);
        assertTrue(channel.isActive());
    }

    @Test
    void aWriteThatFailsHalfWayAbortsTheChannel() {
        pipeline.addLast(errorTaker(), onWrite((ctx, _, _) -> {
            ctx.write("header");
            throw fault;
        }));
        Future<Channel> write = channel.writeWithFuture("1");
        assertSent();
        assertSame(fault, write.cause());
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void unwatchedWritesAfterTheEndOfOutputAreReportedOnce() {
        pipeline.addLast(errorTaker());
        channel.shutdownOutput();
        embedded.writeOutbound(bytes(1), bytes(1));
        assertEquals(1, errors.size());
        assertInstanceOf(ClosedChannelException.class, errors.getFirst());
    }

    @Test
    void aWriteToAClosedChannelFailsAndIsReleased() {
        var stamp = new Stamp("a");
        pipeline.addLast(new Batcher(), stamp);
        channel.close();
        embedded.runPendingTasks();
        Buffer message = bytes(1);
        assertInstanceOf(
                ClosedChannelException.class,
                stamp.context.writeWithFuture(message).cause());
        assertTrue(message.isReleased());
    }

    @Test
    void anAbortFailsQueuedWrites() {
        embedded.setOutboundCredit(1);
        Future<Channel> sent = channel.writeWithFuture(bytes(1));
        Future<Channel> queued = channel.writeWithFuture(bytes(1));
        channel.flush();
        channel.abort();
        embedded.runPendingTasks();
        assertTrue(sent.isSuccess());
        assertInstanceOf(ClosedChannelException.class, queued.cause());
    }

    @Test
    void aThrowingHandlerAddedAborts() {
        pipeline.addLast(errorTaker(), new ChannelHandler() {
            @Override
            public void handlerAdded(ChannelHandlerContext ctx) {
                throw fault;
            }
        });
        assertFalse(embedded.isOutputEnded());
        assertEquals(List.of(fault), errors);
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void nullAndReleasedMessagesAreRefusedAtTheCall() {
        Buffer released = bytes(1);
        released.release();
        assertThrows(IllegalStateException.class, () -> channel.write(released));
        assertThrows(IllegalStateException.class, () -> pipeline.fireChannelRead(released));
        assertThrows(NullPointerException.class, () -> channel.write(null));
        assertTrue(channel.isActive());
    }
}
