package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.codec.LengthFrames;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Every way that a connection ends. */
class CloseTest extends Contract {
    private final Recorder recorder = new Recorder();

    @Test
    void closeSendsWhatIsQueuedAndThenEnds() throws Exception {
        Connection connection = accept(recorder);
        byte[] bytes = noise(FLOOD_BYTES);
        Future<Channel> written = connection.channel().writeWithFuture(Buffer.wrap(bytes));
        Future<Channel> closed = connection.channel().close();
        connection.peer().expect(bytes);
        connection.peer().expectEnd();
        connection.peer().close();
        done(written);
        done(closed);
        assertEquals("removed", recorder.events.getLast());
        recorder.assertLife();
    }

    @Test
    void closeDoesNotWaitLongForASilentPeer() throws Exception {
        Connection connection = accept(ECHO);
        connection.peer().expectEcho();
        done(connection.channel().close());
        connection.peer().expectEnd();
    }

    @Test
    void aResetIsReportedOnceBeforeTheUsualEnd() throws Exception {
        accept(recorder).peer().reset();
        recorder.assertLife("error");
        assertError(SocketException.class, recorder.onlyError(), "reset");
    }

    @Test
    void aConnectionResetBeforeItWasAcceptedHarmsNoOther() throws Exception {
        Channel listener = echoServer(loops);
        Runnable release = holdLoop();
        dial(listener).reset();
        release.run();
        dial(listener).expectEcho();
    }

    @Test
    void abortFailsQueuedWritesAndResetsThePeer() throws Exception {
        Connection connection = accept(recorder);
        Future<Channel> written = connection.channel().writeWithFuture(zeros(FLOOD_BYTES));
        done(connection.channel().abort());
        assertFails(ClosedChannelException.class, written);
        connection.peer().expectReset();
        recorder.assertLife();
    }

    @Test
    void theEndOfInputClosesAfterAllReplies() throws Exception {
        Peer peer = accept(ECHO).peer();
        byte[] bytes = noise(FLOOD_BYTES);
        var sent = inBackground(() -> {
            peer.send(bytes);
            peer.endOutput();
            return null;
        });
        peer.expect(bytes);
        peer.expectEnd();
        done(sent);
    }

    @Test
    void aHalfClosedConnectionIsIdleAndStillWrites() throws Exception {
        Connection connection = accept(recorder);
        connection.peer().endOutput();
        recorder.await("inputEnded");
        LoopThread.of(loops).assertGoesIdle();
        connection.channel().write(text("still here"));
        connection.peer().expect("still here");
        done(connection.channel().shutdownOutput());
        connection.peer().expectEnd();
        recorder.assertLife("inputEnded");
    }

    @Test
    void inputGoesOnAfterOurOutputIsShut() throws Exception {
        Connection connection = connect(client(recorder));
        connection.channel().write(text("request"));
        done(connection.channel().shutdownOutput());
        assertFails(ClosedChannelException.class, connection.channel().writeWithFuture(text("late")));
        connection.peer().expect("request");
        connection.peer().expectEnd();
        connection.peer().send("reply");
        connection.peer().close();
        recorder.assertLife("read", "inputEnded");
        assertEquals("reply", recorder.text());
    }

    @Test
    void inputIsDeliveredAfterAReplyFails() throws Exception {
        var replies = new ArrayList<Future<Channel>>();
        var replier = new Recorder() {
            @Override
            void afterRead(ChannelHandlerContext ctx) {
                replies.add(ctx.writeWithFuture(Buffer.wrap(new byte[1])));
                ctx.flush();
            }
        };
        Peer peer = accept(server(replier).option(ChannelOption.SO_RCVBUF, 200 * KIB))
                .peer();
        Runnable release = holdLoop();
        peer.send(noise(64 * KIB));
        peer.close();
        release.run();
        replier.assertLife("read", "error");
        assertArrayEquals(noise(64 * KIB), replier.input.toByteArray());
        assertFails(SocketException.class, replies.getLast());
    }

    @Test
    void aResetEndsAConnectionThatIsPausedOnItsBacklog() throws Exception {
        Connection connection = accept(recorder);
        connection.channel().write(zeros(FLOOD_BYTES));
        letLoopTurn();
        connection.peer().reset();
        recorder.assertLife("error");
        assertInstanceOf(SocketException.class, recorder.onlyError());
    }

    @Test
    void anEarlyAnswerSurvivesAnUploadThatIsStillArriving() throws Exception {
        byte[] answer = noise(MIB);
        Connection connection = accept(ChannelHandler.onRead((ctx, _) -> {
            ctx.write(Buffer.wrap(answer));
            ctx.close();
        }));
        done(connection.peer().sendInBackground(new byte[10 * MIB]));
        connection.peer().expect(answer);
        connection.peer().expectEnd();
    }

    @Test
    void anEndlessUploadCannotKeepAClosingChannel() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.CLOSE_TIMEOUT, Duration.ofMillis(200)));
        Future<Channel> closed = connection.channel().close();
        assertThrows(
                SocketException.class,
                () -> eventually("sending fails", () -> {
                    connection.peer().send("more");
                    return false;
                }));
        done(closed);
    }

    @Test
    void aCloseThatCannotSendTimesOutWithAReset() throws Exception {
        Connection connection =
                accept(server(recorder).childOption(ChannelOption.CLOSE_TIMEOUT, Duration.ofMillis(100)));
        Future<Channel> written = connection.channel().writeWithFuture(zeros(FLOOD_BYTES));
        done(connection.channel().close());
        assertFails(SocketTimeoutException.class, written, "CLOSE_TIMEOUT", "100 ms");
        connection.peer().expectReset();
        recorder.assertLife("error");
    }

    @Test
    void anUnhandledErrorClosesAfterEarlierWrites() throws Exception {
        Peer peer = accept(ChannelHandler.onRead((ctx, message) -> {
                    ctx.write(message);
                    throw new IOException("expected by the test");
                }))
                .peer();
        peer.expectEcho();
        peer.expectEnd();
    }

    @Test
    void aWriteToAClosedChannelFailsAndIsReleased() throws Exception {
        Channel channel = accept(LengthFrames.int32()).channel();
        done(channel.abort());
        Buffer late = text("late");
        assertFails(ClosedChannelException.class, channel.writeWithFuture(late));
        assertTrue(late.isReleased());
        assertFails(ClosedChannelException.class, channel.whenWritable());
        assertFails(ClosedChannelException.class, channel.shutdownOutput());
    }

    @Test
    void aWriteThroughAnEncoderOfAClosingChannelFails() throws Exception {
        Channel channel = accept(LengthFrames.int32()).channel();
        channel.write(zeros(FLOOD_BYTES));
        channel.close();
        assertFails(ClosedChannelException.class, channel.writeWithFuture(text("small")));
        assertFails(ClosedChannelException.class, channel.writeWithFuture(zeros(MIB)));
    }

    /** Had the socket been closed, the peer's late byte would make the system reset it and drop the rest. */
    @Test
    void closeLingersWhileAQuietPeerHasNotTakenAllThatTheSystemHolds() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.SO_SNDBUF, 200 * KIB));
        byte[] answer = noise(300 * KIB);
        connection.channel().write(Buffer.wrap(answer));
        connection.channel().close();
        // Past the first look at whether lingering may end.
        done(loops.schedule(() -> {}, 550, TimeUnit.MILLISECONDS));
        connection.peer().send("late");
        connection.peer().expect(answer);
        connection.peer().expectEnd();
    }

    @Test
    void endingOutputJustAfterAResetReportsTheReset() throws Exception {
        Connection connection = accept(recorder);
        done(loops.submit(() -> {
            connection.peer().reset();
            return connection.channel().shutdownOutput();
        }));
        recorder.assertLife("error");
        assertError(SocketException.class, recorder.onlyError(), "reset");
    }
}
