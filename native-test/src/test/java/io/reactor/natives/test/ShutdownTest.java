package io.reactor.natives.test;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.net.ConnectException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The end of a group, and what may still be asked of it afterwards. */
class ShutdownTest extends Contract {
    private final Recorder recorder = new Recorder();

    @Test
    void stopsAcceptingAndSendsWhatIsQueued() throws Exception {
        Connection connection = accept(recorder);
        Channel listener = connection.channel().parent();
        byte[] bytes = noise(FLOOD_BYTES);
        connection.channel().write(Buffer.wrap(bytes));
        Future<?> ended = loops.shutdownGracefully(Duration.ofHours(1));
        done(listener.closeFuture());
        assertThrows(ConnectException.class, () -> dial(listener));
        connection.peer().expect(bytes);
        connection.peer().expectEnd();
        connection.peer().close();
        done(ended);
        recorder.assertLife();
    }

    @Test
    void abortsWhatIsLeftAtTheDeadline() throws Exception {
        Connection connection = accept(recorder);
        Future<Channel> written = connection.channel().writeWithFuture(zeros(FLOOD_BYTES));
        done(loops.shutdownGracefully(Duration.ofMillis(100)));
        assertFails(ClosedChannelException.class, written);
        connection.peer().expectReset();
        recorder.assertLife();
    }

    @Test
    void theDeadlineSparesOutputThatTheSystemHasTaken() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.SO_SNDBUF, 200 * KIB));
        byte[] bytes = noise(300 * KIB);
        done(connection.channel().writeWithFuture(Buffer.wrap(bytes)));
        done(loops.shutdownGracefully(Duration.ofMillis(50)));
        connection.peer().expect(bytes);
        connection.peer().expectEnd();
    }

    @Test
    void closingOnItsOwnThreadThrows() throws Exception {
        assertFails(IllegalStateException.class, loops.submit(loops::close), "Add a listener");
        accept(ECHO).peer().expectEcho();
    }

    @Test
    void aLastTasksDistantTimerIsCancelled() throws Exception {
        Runnable release = holdLoop();
        Future<Future<?>> timer = loops.submit(() -> loops.schedule(() -> {}, 1, HOURS));
        Future<?> ended = loops.shutdownGracefully(Duration.ofHours(2));
        release.run();
        done(ended);
        assertTrue(done(timer).isCancelled());
    }

    @Test
    void everythingSettlesAfterTheLoopHasEnded() throws Exception {
        Channel channel = accept().channel();
        done(loops.shutdownGracefully(Duration.ZERO));
        var calls = new AtomicInteger();
        assertFails(
                ClosedChannelException.class,
                channel.writeWithFuture(text("late")).addListener(_ -> calls.incrementAndGet()));
        assertEquals(1, calls.get());
        assertFails(ClosedChannelException.class, channel.whenWritable());
        assertFails(ClosedChannelException.class, channel.setOption(ChannelOption.TCP_NODELAY, false));
        done(channel.close());
        assertFails(RejectedExecutionException.class, server().bind(ANY_PORT), "shut down");
        assertFails(
                RejectedExecutionException.class,
                client().connect(plainListener().getLocalSocketAddress()),
                "shut down");
    }

    @Test
    void connectionsForEndedWorkersAreClosed() throws Exception {
        EventLoopGroup workers = group(settings -> settings);
        Channel listener = listen(new ServerBootstrap(loops, workers).childPipeline(_ -> {}));
        workers.close();
        Runnable release = holdLoop();
        Peer peer = dial(listener);
        release.run();
        peer.expectReset();
        assertTrue(listener.isActive());
    }

    @Test
    void writesThatRaceWithShutdownAllSettle() throws Exception {
        for (int round = 0; round < 20; round++) {
            EventLoopGroup group = group(settings -> settings);
            Channel channel = connect(new Bootstrap(group)).channel();
            var writes = new ArrayList<Future<Channel>>();
            for (int i = 0; i < 200; i++) {
                writes.add(channel.writeWithFuture(text("x")));
                if (i == round * 5) {
                    group.shutdownGracefully(Duration.ZERO);
                }
            }
            eventually("all have settled", () -> writes.stream().allMatch(Future::isDone));
        }
    }
}
