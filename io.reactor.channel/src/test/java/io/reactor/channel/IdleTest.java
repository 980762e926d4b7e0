package io.reactor.channel;

import static io.reactor.channel.ChannelOption.ALL_IDLE_TIME;
import static io.reactor.channel.ChannelOption.READ_IDLE_TIME;
import static io.reactor.channel.ChannelOption.READ_TIMEOUT;
import static io.reactor.channel.ChannelOption.WRITE_IDLE_TIME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Idle events, the read timeout and the drain of one connection, on a clock that the test moves. */
class IdleTest extends PipelineFixture {
    private static final Duration TEN = Duration.ofSeconds(10);

    @BeforeEach
    void logEvents() {
        pipeline.addLast(errorTaker(), new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                log.add(event.toString());
            }

            @Override
            public void channelInputEnded(ChannelHandlerContext ctx) {}
        });
    }

    @Test
    void readIdleRepeatsAndOnlyInputPutsItOff() {
        set(READ_IDLE_TIME, TEN);
        after(9);
        embedded.writeOutbound("out");
        after(1, "READ_IDLE");
        after(20, "READ_IDLE", "READ_IDLE");
        after(9);
        embedded.writeInbound("in");
        after(9);
        after(1, "READ_IDLE");
    }

    @Test
    void writeIdleIsPutOffByOutputThatMovesAndNotByOutputThatWaits() {
        set(WRITE_IDLE_TIME, TEN);
        embedded.setOutboundCredit(0);
        embedded.writeOutbound("a", "b");
        after(9);
        embedded.setOutboundCredit(1);
        after(9);
        embedded.writeOutbound("c");
        embedded.writeInbound("in");
        // While output waits, its progress is noted up to half a second late.
        after(2, "WRITE_IDLE");
    }

    @Test
    void allIdleNeedsQuietBothWays() {
        set(ALL_IDLE_TIME, TEN);
        after(9);
        embedded.writeInbound("in");
        after(9);
        embedded.writeOutbound("out");
        after(9);
        after(1, "ALL_IDLE");
    }

    @Test
    void aChangedTimeCountsFromTheChangeAndLeavesTheOthersAlone() {
        set(READ_IDLE_TIME, TEN);
        set(WRITE_IDLE_TIME, TEN);
        after(9);
        set(READ_IDLE_TIME, Duration.ofSeconds(3));
        after(1, "WRITE_IDLE");
        after(2, "READ_IDLE");
        set(READ_IDLE_TIME, Duration.ZERO);
        set(WRITE_IDLE_TIME, Duration.ofSeconds(Long.MAX_VALUE));
        after(1000);
    }

    @Test
    void aPausedChannelIsNotReadIdleAndItsTimeStartsAgainOnResuming() {
        set(READ_IDLE_TIME, TEN);
        set(ALL_IDLE_TIME, TEN);
        set(READ_TIMEOUT, Duration.ofSeconds(11));
        ReadPause pause = channel.pauseReads();
        after(95);
        pause.resume();
        after(9);
        after(1, "READ_IDLE", "ALL_IDLE");
        assertTrue(channel.isOpen());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPauseThatEndsJustAsTheTimeRunsOutCausesNoTimeout(boolean timeRunsOutFirst) {
        ReadPause pause = channel.pauseReads();
        List<Runnable> timers = List.of(
                () -> set(READ_TIMEOUT, TEN), () -> channel.eventLoop().schedule(pause::resume, 10, TimeUnit.SECONDS));
        (timeRunsOutFirst ? timers : timers.reversed()).forEach(Runnable::run);
        after(19);
        assertTrue(channel.isOpen());
    }

    @Test
    void aDirectionThatHasEndedIsNotIdle() {
        set(READ_IDLE_TIME, TEN);
        set(READ_TIMEOUT, TEN);
        set(WRITE_IDLE_TIME, TEN);
        embedded.endInput();
        after(10, "WRITE_IDLE");
        channel.close();
        after(100);
        assertEquals(List.of(), errors);
    }

    @Test
    void theReadTimeoutAbortsAndNamesItself() {
        set(READ_TIMEOUT, TEN);
        after(9);
        embedded.writeInbound("in");
        after(9);
        assertTrue(channel.isOpen());
        after(1);
        assertInstanceOf(SocketTimeoutException.class, channel.closeCause());
        assertEquals(
                "Nothing arrived for 10000 ms (READ_TIMEOUT)",
                channel.closeCause().getMessage());
        assertEquals(List.of(channel.closeCause()), errors);
    }

    @Test
    void aDrainTellsThenClosesThenAborts() {
        embedded.setOutboundCredit(0);
        embedded.writeOutbound("stuck");
        Future<Channel> drained = channel.drain(TEN);
        after(9, "DRAIN");
        assertTrue(channel.isOpen());
        after(1);
        assertFalse(channel.isOpen() || drained.isDone());
        after(1);
        assertTrue(drained.isSuccess());
    }

    @Test
    void aDrainWithNoTimeStillTellsFirst() {
        assertThrows(IllegalArgumentException.class, () -> channel.drain(TEN.negated()));
        Future<Channel> drained = channel.drain(Duration.ZERO);
        after(1, "DRAIN");
        assertTrue(drained.isSuccess());
    }

    private void set(ChannelOption<Duration> option, Duration time) {
        channel.setOption(option, time);
        embedded.runPendingTasks();
    }

    private void after(int seconds, String... events) {
        embedded.advanceTime(Duration.ofSeconds(seconds));
        assertLog(events);
    }
}
