package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EmbeddedChannelTest extends PipelineFixture {
    @Test
    void closingNamesWhereALeakWasAllocated() {
        var leaking = new EmbeddedChannel(ChannelHandler.onRead(Buffer.class, (_, message) -> message.keep()));
        leaking.writeInbound(leaking.allocator().allocate(1));
        var leak = assertThrows(IllegalStateException.class, leaking::close);
        assertTrue(leak.getMessage().contains("closingNamesWhereALeakWasAllocated"), leak.getMessage());
    }

    @Test
    void closingReleasesWhatTheTestDidNotRead() {
        List<Buffer> unread = List.of(bytes(1), bytes(1), bytes(1));
        embedded.setOutboundCredit(1);
        embedded.writeInbound(unread.get(0));
        embedded.writeOutbound(unread.get(1), unread.get(2));
        embedded.close();
        assertTrue(unread.stream().allMatch(Buffer::isReleased));
        assertTrue(channel.closeFuture().isSuccess());
        assertInstanceOf(
                ClosedChannelException.class, channel.writeWithFuture("late").cause());
    }

    @Test
    void aCheckedErrorIsWrappedAndThrownOnce() {
        var fault = new IOException();
        pipeline.fireExceptionCaught(fault);
        assertSame(
                fault,
                assertThrows(CompletionException.class, embedded::runPendingTasks)
                        .getCause());
        assertLog();
    }

    @Test
    void readingAsTheWrongTypeLeavesTheMessage() {
        embedded.writeInbound("1");
        assertThrows(ClassCastException.class, () -> embedded.readInbound(Integer.class));
        assertReceived("1");
    }

    @Test
    void inputAfterItsEndIsRefusedAndReleased() {
        embedded.endInput();
        Buffer late = bytes(1);
        assertThrows(IllegalStateException.class, () -> embedded.writeInbound(late));
        assertTrue(late.isReleased());
    }

    @Test
    void timersFireInOrderExactlyWhenDue() {
        var loop = channel.eventLoop();
        loop.schedule(() -> log.add("3 h"), 3, TimeUnit.HOURS);
        loop.schedule(() -> loop.schedule(() -> log.add("2 h"), 1, TimeUnit.HOURS), 1, TimeUnit.HOURS);
        loop.schedule(() -> log.add("1 ms"), 1, TimeUnit.MILLISECONDS);
        embedded.advanceTime(Duration.ofNanos(999_999));
        assertLog();
        embedded.advanceTime(Duration.ofNanos(1));
        assertLog("1 ms");
        embedded.advanceTime(Duration.ofHours(3).minusMillis(1));
        assertLog("2 h", "3 h");
    }

    @Test
    void aLongChainOfWritesRunsToItsEnd() {
        writeInTurn(50_000);
        embedded.runPendingTasks();
        assertSent(IntStream.iterate(50_000, i -> i > 0, i -> i - 1).boxed().toArray());
    }

    @Test
    void aTaskThatResubmitsItselfIsReportedInsteadOfHanging() {
        channel.eventLoop().execute(this::resubmitWhileLogIsEmpty);
        var error = assertThrows(IllegalStateException.class, embedded::runPendingTasks);
        log.add("stop");
        assertTrue(error.getMessage().contains("resubmitting"));
    }

    private void writeInTurn(int left) {
        if (left > 0) {
            channel.writeWithFuture(left).addListener(_ -> writeInTurn(left - 1));
        }
    }

    private void resubmitWhileLogIsEmpty() {
        if (log.isEmpty()) {
            channel.eventLoop().execute(this::resubmitWhileLogIsEmpty);
        }
    }
}
