package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import java.lang.ref.WeakReference;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritabilityTest extends PipelineFixture {
    private static final String TEN_BYTES = "0123456789";

    private ChannelHandlerContext watcher;

    WritabilityTest() {
        channel.setOption(ChannelOption.WATER_MARKS, new WaterMarks(10, 30));
        pipeline.addLast(errorTaker(), new ChannelHandler() {
            @Override
            public void handlerAdded(ChannelHandlerContext ctx) {
                watcher = ctx;
            }

            @Override
            public void channelWritabilityChanged(ChannelHandlerContext ctx) {
                log.add(channel.isWritable() ? "writable" : "full");
            }
        });
        embedded.setOutboundCredit(0);
    }

    private void writeTens(int count) {
        for (int i = 0; i < count; i++) {
            channel.write(TEN_BYTES);
        }
    }

    @Test
    void itTurnsAboveTheHighMarkAndBackAtTheLowOne() {
        writeTens(3);
        assertLog();
        assertTrue(channel.whenWritable().isSuccess());
        writeTens(1);
        assertLog("full");
        Future<Channel> writable = channel.whenWritable();
        embedded.setOutboundCredit(2);
        assertFalse(writable.isDone());
        embedded.setOutboundCredit(1);
        assertLog("writable");
        assertTrue(writable.isSuccess());
    }

    @Test
    void crossingTheHighMarkTriesThePeerFirst() {
        embedded.setOutboundCredit(Long.MAX_VALUE);
        writeTens(20);
        assertTrue(channel.isWritable());
        assertLog();
    }

    @Test
    void theFutureFailsIfOutputEndsFirst() {
        writeTens(4);
        Future<Channel> writable = channel.whenWritable();
        channel.close();
        assertInstanceOf(ClosedChannelException.class, writable.cause());
        assertInstanceOf(ClosedChannelException.class, channel.whenWritable().cause());
    }

    @Test
    void bytesThatAHandlerHoldsCountUntilItLetsGoOrLeaves() {
        watcher.setHeldWriteBytes(31);
        assertLog("full");
        watcher.setHeldWriteBytes(10);
        assertLog("writable");
        watcher.setHeldWriteBytes(31);
        assertLog("full");
        pipeline.remove(watcher.name());
        watcher.setHeldWriteBytes(99);
        embedded.runPendingTasks();
        assertTrue(channel.isWritable());
        assertThrows(IllegalArgumentException.class, () -> watcher.setHeldWriteBytes(-1));
    }

    @Test
    void bytesOnTheirWayFromAnotherThreadCount() {
        onAnotherThread(() -> writeTens(4));
        assertFalse(channel.isWritable());
        embedded.setOutboundCredit(4);
        assertTrue(channel.isWritable());
        assertEquals("writable", log.getLast());
    }

    @Test
    void aBacklogPausesReadsIfAskedTo() {
        channel.setOption(ChannelOption.PAUSE_ON_BACKLOG, true);
        writeTens(4);
        embedded.writeInbound(1);
        assertReceived();
        embedded.setOutboundCredit(3);
        assertReceived(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theHardLimitFailsTheWriteAndAborts(boolean onLoop) {
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100L);
        var writes = new ArrayList<Future<Channel>>();
        Runnable flood = () -> IntStream.range(0, 20).forEach(_ -> writes.add(channel.writeWithFuture(bytes(10))));
        if (onLoop) {
            flood.run();
        } else {
            onAnotherThread(flood);
        }
        assertFalse(embedded.isOutputEnded());
        assertTrue(channel.closeFuture().isSuccess());
        assertEquals(1, errors.size());
        assertTrue(errors.getFirst().getMessage().contains("WRITE_LIMIT_BYTES"));
        writes.forEach(write -> assertSame(errors.getFirst(), write.cause()));
    }

    @Test
    void oneMessageMayBeOverTheLimitInHoweverManyParts() {
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100L);
        pipeline.addLast(onWrite((ctx, _, _) -> IntStream.range(0, 50).forEach(_ -> ctx.write(TEN_BYTES))));
        embedded.writeOutbound("large");
        watcher.write("small");
        assertLog("full");
        assertTrue(channel.isActive());
    }

    @Test
    void onlyOutputThatStopsMovingTimesOut() {
        writeTens(3);
        for (int i = 0; i < 2; i++) {
            embedded.advanceTime(Duration.ofSeconds(59));
            embedded.setOutboundCredit(1);
        }
        embedded.advanceTime(Duration.ofSeconds(59));
        assertTrue(channel.isActive());
        embedded.advanceTime(Duration.ofSeconds(3));
        assertTrue(channel.closeFuture().isSuccess());
        assertInstanceOf(SocketTimeoutException.class, errors.getFirst());
    }

    @Test
    void anIdleChannelNeverTimesOut() {
        writeTens(1);
        embedded.setOutboundCredit(1);
        embedded.advanceTime(Duration.ofDays(365));
        assertTrue(channel.isActive());
    }

    @Test
    void aGracefulCloseWaitsForThePeerButNotForEver() {
        writeTens(2);
        Future<Channel> closed = channel.close();
        embedded.advanceTime(Duration.ofSeconds(29));
        embedded.setOutboundCredit(1);
        embedded.advanceTime(Duration.ofSeconds(29));
        assertFalse(closed.isDone());
        embedded.advanceTime(Duration.ofSeconds(3));
        assertTrue(closed.isSuccess());
        assertTrue(errors.getFirst().getMessage().contains("CLOSE_TIMEOUT"));
        assertSent(TEN_BYTES);
    }

    @Test
    void aLargeMessageThatHasLeftExcusesNoLaterOnes() {
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100L);
        embedded.writeOutbound(TEN_BYTES.repeat(100));
        embedded.setOutboundCredit(Long.MAX_VALUE);
        embedded.setOutboundCredit(0);
        IntStream.range(0, 15).forEach(_ -> watcher.write(TEN_BYTES));
        assertFalse(channel.isOpen());
    }

    @Test
    void waitersThatGaveUpAreNotKept() {
        embedded.writeOutbound(TEN_BYTES.repeat(4));
        var first = new WeakReference<>(cancelledWait());
        for (int round = 0; !first.refersTo(null); round++) {
            assertTrue(round < 20, "The first waiter is still held");
            cancelledWait();
            System.gc();
        }
    }

    private Future<?> cancelledWait() {
        Future<?> wait = channel.whenWritable();
        assertTrue(wait.cancel(false));
        return wait;
    }
}
