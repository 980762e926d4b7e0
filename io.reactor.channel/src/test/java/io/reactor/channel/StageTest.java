package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stages on an executor that the test turns by hand, so that each interleaving is the one that it names. */
class StageTest extends PipelineFixture {
    private final Queue<Runnable> batches = new ConcurrentLinkedQueue<>();

    @AfterEach
    void letHandlersFinish() {
        channel.abort();
        settle();
    }

    @Test
    void eventsKeepTheirOrderThroughStagesInARow() {
        pipeline.addLast(staged(new Stamp("a")), new Stamp("b"), staged(new Stamp("c")), staged(new Reader()));
        embedded.writeInbound("1", "2");
        pipeline.fireUserEventTriggered("event");
        embedded.writeInbound("3");
        embedded.endInput();
        assertLog();
        settle();
        assertLog("1abc", "2abc", "event", "3abc", "end");
        assertFalse(channel.isOpen());
    }

    @Test
    void aRunOfMessagesEndsWithReadCompleteAlsoDuringAPause() {
        pipeline.addLast(staged(new Reader((ctx, _) -> ctx.pauseReads()) {
            @Override
            public void channelReadComplete(ChannelHandlerContext ctx) {
                log.add("complete");
            }
        }));
        embedded.writeInbound("1", "2");
        settle();
        assertLog("1", "complete");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "later", "later stage", "channel"})
    void readOneLetsExactlyOneMessageThrough(String pauser) {
        var reader = new Reader();
        pipeline.addLast(
                switch (pauser) {
                    case "later" -> new ChannelHandler[] {staged(new Stamp("")), reader};
                    case "later stage" -> new ChannelHandler[] {staged(new Stamp("")), staged(reader)};
                    default -> new ChannelHandler[] {staged(reader)};
                });
        settle();
        ReadPause pause = pauser.equals("channel") ? channel.pauseReads() : reader.context.pauseReads();
        embedded.writeInbound("1", "2", "3", "4");
        embedded.endInput();
        settle();
        assertLog();
        for (String expected : List.of("1", "2")) {
            pause.readOne();
            settle();
            assertLog(expected);
        }
        pause.resume();
        settle();
        assertLog("3", "4", "end");
    }

    @Test
    void aPauseFromBeforeAStageDoesNotHoldWhatIsInIt() {
        var first = new Stamp("");
        pipeline.addLast(first, staged(new Stamp("")), new Reader());
        embedded.writeInbound("1");
        ReadPause pause = first.context.pauseReads();
        embedded.writeInbound("2", "3");
        settle();
        assertLog("1");
        pause.readOne();
        settle();
        assertLog("2");
        pause.resume();
        settle();
        assertLog("3");
    }

    @Test
    void aLaterHandlerThatWritesIsNotEnteredAgain() {
        var stage = new Stamp("");
        var reader = new Reader((ctx, message) -> {
            if (message.equals("1")) {
                onAnotherThread(() -> stage.context.fireChannelRead("2"));
            }
            ctx.write(message);
            log.add("done");
        });
        pipeline.addLast(staged(stage), reader);
        settle();
        ReadPause pause = reader.context.pauseReads();
        onAnotherThread(() -> stage.context.fireChannelRead("1"));
        settle();
        pause.resume();
        settle();
        assertLog("1", "done", "2", "done");
        assertSent("1", "2");
    }

    @Test
    void nothingLandsBetweenAHeaderAndItsBody() {
        var first = new Stamp("");
        pipeline.addLast(first, staged(onWrite((ctx, message, promise) -> {
            ctx.write("header");
            onAnotherThread(() -> first.context.write("other"));
            ctx.write(message, promise);
        })));
        var written = channel.writeWithFuture("body");
        settle();
        assertSent("other", "header", "body");
        assertTrue(written.isSuccess());
    }

    @Test
    void writesThatWaitForAStageCountTowardsWritability() {
        pipeline.addLast(staged(onWrite(ChannelHandlerContext::write)));
        var written = channel.writeWithFuture(bytes(100_000));
        channel.close();
        embedded.runPendingTasks();
        assertFalse(channel.isWritable());
        settle();
        assertTrue(written.isSuccess());
        assertTrue(embedded.isOutputEnded());
    }

    @Test
    void aWriteThatThrowsOrComesTooLateFails() {
        var fault = new IOException("no");
        pipeline.addLast(staged(onWrite((ctx, message, promise) -> {
            if (message.equals("bad")) {
                throw fault;
            }
            ctx.write(message, promise);
        })));
        var bad = channel.writeWithFuture("bad");
        settle();
        assertSame(fault, bad.exceptionNow());
        var late = channel.writeWithFuture(bytes(1));
        channel.abort();
        settle();
        assertInstanceOf(ClosedChannelException.class, late.exceptionNow());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerThatLeavesHandsOnTheRestInOrder(boolean replaced) {
        pipeline.addLast("leaver", staged(new Reader((ctx, message) -> {
            if (replaced && message.equals("2")) {
                ctx.pipeline().replace("leaver", "new", staged(new Stamp("n")));
            } else if (message.equals("2")) {
                ctx.pipeline().remove("leaver");
            }
        })));
        pipeline.addLast(new Stamp("!"), new Reader());
        embedded.writeInbound("1", "2", "3");
        runBatches();
        embedded.writeInbound("4");
        embedded.endInput();
        settle();
        String mark = replaced ? "n!" : "!";
        assertLog("1", "2", "3" + mark, "4" + mark, "end");
    }

    @Test
    void removingAStageWithWritesUnderWayAborts() {
        pipeline.addLast("encoder", staged(onWrite(ChannelHandlerContext::write)))
                .addLast(errorTaker());
        var written = channel.writeWithFuture(bytes(1));
        pipeline.remove("encoder");
        settle();
        assertEquals(
                "encoder was removed with writes under way",
                written.exceptionNow().getMessage());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerThatClosesGetsNoMoreMessages(boolean wholeChannel) {
        pipeline.addLast(staged(new Reader((ctx, _) -> {
            ctx.write("bye");
            (wholeChannel ? ctx.channel() : ctx).close();
        })));
        embedded.writeInbound("quit", bytes(1));
        settle();
        assertLog("quit");
        assertSent("bye");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEarlierHandlersCloseWaitsForWhatItPassedOn(boolean wholeChannel) {
        pipeline.addLast(
                closingAfterOne(wholeChannel), staged(new Stamp("")), staged(new Reader(ChannelHandlerContext::write)));
        embedded.writeInbound("last", "too late");
        assertTrue(channel.isOpen());
        settle();
        assertLog("last");
        assertSent("last");
        assertTrue(embedded.isOutputEnded());
    }

    @Test
    void aStuckStageDelaysThatCloseOnlyUntilTheTimeout() {
        pipeline.addLast(closingAfterOne(false), staged(new Reader()));
        embedded.writeInbound(bytes(1));
        embedded.advanceTime(channel.option(ChannelOption.CLOSE_TIMEOUT).minusMillis(1));
        assertTrue(channel.isOpen());
        embedded.advanceTime(Duration.ofMillis(1));
        assertFalse(channel.isOpen());
    }

    @Test
    void bothDirectionsEndingLosesNothingThatAPausedStageHas() {
        var reader = new Reader();
        pipeline.addLast(staged(reader));
        channel.shutdownOutput();
        settle();
        embedded.writeInbound("1", "2");
        embedded.endInput();
        ReadPause pause = reader.context.pauseReads();
        settle();
        pause.resume();
        settle();
        assertLog("1", "2", "end");
        assertTrue(channel.closeFuture().isDone());
    }

    @Test
    void aStuckStageCollectsEachIdleEventOnce() {
        pipeline.addLast(staged(new Reader()));
        embedded.runPendingTasks();
        for (int i = 0; i < 100; i++) {
            pipeline.fireUserEventTriggered(ChannelEvent.READ_IDLE);
            pipeline.fireUserEventTriggered(ChannelEvent.WRITE_IDLE);
        }
        settle();
        assertLog("READ_IDLE", "WRITE_IDLE");
    }

    @Test
    void anInlineExecutorKeepsTheOrder() {
        pipeline.addLast(
                ChannelHandler.onExecutor(Runnable::run, new Stamp("a")),
                ChannelHandler.onExecutor(Runnable::run, new Reader((ctx, message) -> {
                    ctx.write(message);
                    if (message.equals("2a")) {
                        ctx.channel().close();
                    }
                })));
        embedded.writeInbound("1", "2", "3");
        assertLog("1a", "2a");
        assertSent("1aa", "2aa");
        assertTrue(embedded.isOutputEnded());
    }

    @Test
    void aHandlerThatThrowsHearsOfItAndOneThatCannotBeAddedAborts() {
        var fault = new IllegalStateException();
        pipeline.addLast(
                staged(ChannelHandler.onRead((_, _) -> {
                    throw fault;
                })),
                errorTaker());
        embedded.writeInbound(bytes(1));
        settle();
        assertEquals(List.of(fault), errors);
        assertTrue(channel.isOpen());
        pipeline.addFirst(staged(new ChannelHandler() {
            @Override
            public void handlerAdded(ChannelHandlerContext ctx) {
                throw fault;
            }
        }));
        settle();
        assertSame(fault, channel.closeCause());
    }

    private static ChannelHandler closingAfterOne(boolean wholeChannel) {
        return ChannelHandler.onRead((ctx, message) -> {
            ctx.fireChannelRead(message);
            (wholeChannel ? ctx.channel() : ctx).close();
        });
    }

    private ChannelHandler staged(ChannelHandler handler) {
        return ChannelHandler.onExecutor(batches::add, handler);
    }

    private void runBatches() {
        for (Runnable batch; (batch = batches.poll()) != null; ) {
            onAnotherThread(batch);
        }
    }

    private void settle() {
        for (int round = 0; round == 0 || !batches.isEmpty(); round++) {
            assertTrue(round < 100, "A stage spins");
            runBatches();
            embedded.runPendingTasks();
        }
    }

    /** Logs input, and does something with each message. */
    private class Reader extends ChannelHandler {
        private final ReadCallback<Object> action;
        ChannelHandlerContext context;

        Reader() {
            this((_, _) -> {});
        }

        Reader(ReadCallback<Object> action) {
            this.action = action;
        }

        @Override
        public void handlerAdded(ChannelHandlerContext ctx) {
            context = ctx;
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
            log.add(message.toString());
            action.accept(ctx, message);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            log.add(event.toString());
        }

        @Override
        public void channelInputEnded(ChannelHandlerContext ctx) {
            log.add("end");
            ctx.fireChannelInputEnded();
        }
    }
}
