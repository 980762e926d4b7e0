package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.WaterMarks;
import io.reactor.codec.LengthFrames;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens when a peer takes bytes more slowly than they are written. */
class BackPressureTest extends Contract {
    private static final int CHUNK_BYTES = 16 * KIB;

    private final Recorder recorder = new Recorder();

    @Test
    void writabilityTurnsOffAndOnAgain() throws Exception {
        Connection connection = accept(recorder);
        Channel channel = connection.channel();
        onLoop(loops, () -> channel.write(zeros(FLOOD_BYTES)));
        Future<Channel> writable = channel.whenWritable();
        letLoopTurn();
        assertFalse(channel.isWritable());
        assertFalse(writable.isDone());
        connection.peer().expect(new byte[FLOOD_BYTES]);
        done(writable);
        letLoopTurn();
        assertEquals(List.of(false, true), recorder.writability);
    }

    @Test
    void writesFromAnotherThreadCountAtOnceAndRaiseBothEvents() throws Exception {
        Connection connection = accept(recorder);
        Runnable release = holdLoop();
        connection.channel().write(zeros(FLOOD_BYTES));
        assertFalse(connection.channel().isWritable());
        release.run();
        letLoopTurn();
        assertEquals(List.of(false), recorder.writability);
        connection.peer().expect(new byte[FLOOD_BYTES]);
        letLoopTurn();
        assertEquals(List.of(false, true), recorder.writability);
    }

    @Test
    void waterMarksCanBeMoved() throws Exception {
        Channel channel = accept().channel();
        channel.write(zeros(FLOOD_BYTES));
        Future<Channel> writable = channel.whenWritable();
        letLoopTurn();
        assertFalse(writable.isDone());
        channel.setOption(ChannelOption.WATER_MARKS, new WaterMarks(FLOOD_BYTES, FLOOD_BYTES));
        done(writable);
    }

    @Test
    void aProducerOnTheLoopIsDrivenByTheEvent() throws Exception {
        var producer = new ChannelHandler() {
            private int written;

            @Override
            public void channelActive(ChannelHandlerContext ctx) {
                channelWritabilityChanged(ctx);
            }

            @Override
            public void channelWritabilityChanged(ChannelHandlerContext ctx) {
                while (written < FLOOD_BYTES && ctx.channel().isWritable()) {
                    written += CHUNK_BYTES;
                    ctx.write(zeros(CHUNK_BYTES));
                }
            }
        };
        accept(server(producer).childOption(ChannelOption.WRITE_LIMIT_BYTES, 128L * KIB))
                .peer()
                .expect(new byte[FLOOD_BYTES]);
    }

    @Test
    void producersOnOtherThreadsWaitOnTheFutureAndKeepTheirOrder() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.WRITE_LIMIT_BYTES, 256L * KIB));
        Channel channel = connection.channel();
        int messages = 2000;
        var nextExpected = new int[3];
        for (int i = 0; i < nextExpected.length; i++) {
            int producer = i;
            inBackground(() -> {
                for (int number = 0; number < messages; number++) {
                    if (!channel.isWritable()) {
                        done(channel.whenWritable());
                    }
                    channel.write(Buffer.wrap(ByteBuffer.allocate(2 * KIB)
                            .putInt(producer)
                            .putInt(number)
                            .array()));
                }
                return null;
            });
        }
        for (int i = 0; i < nextExpected.length * messages; i++) {
            var message =
                    ByteBuffer.wrap(connection.peer().socket().getInputStream().readNBytes(2 * KIB));
            assertEquals(nextExpected[message.getInt()]++, message.getInt());
        }
    }

    @Test
    void aWaitingProducerHearsOfTheEnd() throws Exception {
        Connection connection = accept();
        connection.channel().write(zeros(FLOOD_BYTES));
        Future<Channel> writable = connection.channel().whenWritable();
        letLoopTurn();
        connection.peer().reset();
        assertFails(SocketException.class, writable);
    }

    @Test
    void aWriteFromAnotherThreadKeepsItsPlaceWithinACallback() throws Exception {
        Connection connection = accept();
        Channel channel = connection.channel();
        done(loops.submit(() -> {
            channel.write(text("1"));
            done(inBackground(Executors.callable(() -> channel.write(text("2")))));
            channel.write(text("3"));
            return null;
        }));
        connection.peer().expect("123");
    }

    @Test
    void aClientThatNeverReadsCostsBoundedMemory() throws Exception {
        Connection connection = accept(ECHO);
        var bytes = new byte[64 * MIB];
        var sent = connection.peer().sendInBackground(bytes);
        eventually("the replies back up", () -> !connection.channel().isWritable());
        LoopThread.of(loops).assertGoesIdle();
        assertFalse(sent.isDone());
        assertTrue(allocator.stats().usedBytes() <= 512 * KIB, allocator.stats()::toString);
        connection.peer().socket().getInputStream().skipNBytes(bytes.length);
        done(sent);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void passingTheHardLimitAbortsTheConnection(boolean fromLoop) throws Exception {
        Connection connection = accept(server(recorder).childOption(ChannelOption.WRITE_LIMIT_BYTES, (long) MIB));
        var peakBytes = new AtomicLong();
        Callable<Future<Channel>> flood = () -> {
            for (int written = 0; written < FLOOD_BYTES; written += CHUNK_BYTES) {
                connection.channel().write(zeros(CHUNK_BYTES));
                peakBytes.accumulateAndGet(allocator.stats().usedBytes(), Math::max);
            }
            return connection.channel().writeWithFuture(text("last"));
        };
        assertFails(
                IOException.class, fromLoop ? done(loops.submit(flood)) : flood.call(), "WRITE_LIMIT_BYTES", "1048576");
        recorder.assertLife("error");
        assertError(IOException.class, recorder.onlyError(), "WRITE_LIMIT_BYTES");
        connection.peer().expectReset();
        assertTrue(peakBytes.get() < 3 * MIB, peakBytes::toString);
    }

    @Test
    void theHardLimitHoldsWhileTheLoopIsBusy() throws Exception {
        Channel channel = accept(server().childOption(ChannelOption.WRITE_LIMIT_BYTES, (long) MIB))
                .channel();
        Runnable release = holdLoop();
        for (int i = 0; i < 3; i++) {
            channel.write(zeros(MIB));
        }
        assertFails(IOException.class, channel.writeWithFuture(zeros(MIB)), "WRITE_LIMIT_BYTES");
        release.run();
        done(channel.closeFuture());
    }

    @Test
    void oneMessageMayBeLargerThanTheHardLimit() throws Exception {
        Connection connection =
                accept(server(LengthFrames.int32()).childOption(ChannelOption.WRITE_LIMIT_BYTES, (long) MIB));
        connection.channel().write(zeros(FLOOD_BYTES));
        Future<Channel> next = connection.channel().writeWithFuture(text("next"));
        connection.peer().socket().getInputStream().skipNBytes(4 + FLOOD_BYTES + 4);
        connection.peer().expect("next");
        done(next);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stalledOutputAbortsTheConnection(boolean paused) throws Exception {
        Connection connection = accept(server(recorder)
                .childOption(ChannelOption.PAUSE_ON_BACKLOG, paused)
                .childOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofMillis(100)));
        Future<Channel> written = connection.channel().writeWithFuture(zeros(FLOOD_BYTES));
        assertFails(SocketTimeoutException.class, written, "WRITE_STALL_TIMEOUT", "100 ms");
        recorder.assertLife("error");
        connection.peer().expectReset();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowSteadyReaderIsNotStalled(boolean closing) throws Exception {
        Duration timeout = Duration.ofMillis(500);
        Connection connection = accept(server().childOption(ChannelOption.WRITE_STALL_TIMEOUT, timeout)
                .childOption(ChannelOption.CLOSE_TIMEOUT, timeout));
        Future<Channel> written = connection.channel().writeWithFuture(Buffer.wrap(new byte[64 * MIB]));
        if (closing) {
            connection.channel().close();
        }
        // Too slowly for the kernel to announce room within the timeout.
        for (int i = 0; i < 20; i++) {
            connection.peer().expect(new byte[64 * KIB]);
            Thread.sleep(timeout.dividedBy(10));
        }
        assertFalse(written.isDone());
        assertFails(SocketTimeoutException.class, written);
    }
}
