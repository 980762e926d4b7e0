package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Transfer;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A stream is read off the loop, holds back what follows it, and is closed however its write ends. */
class StreamTransferTest extends TransferContract {
    @Test
    void aBlockedStreamHoldsBackOnlyItsOwnChannelsOutput() throws Exception {
        var recorder = new Recorder();
        Connection connection = accept(recorder);
        Source source = source().give("one");
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(source));
        connection.channel().write(text("behind"));
        Future<Channel> shutDown = connection.channel().shutdownOutput();
        Future<Channel> tooLate = connection.channel().writeWithFuture(Transfer.of(source()));
        connection.peer().expect("one");

        dial(echoServer(loops)).expectEcho();
        connection.peer().send("in");
        recorder.awaitBytes(2);
        assertFalse(sent.isDone() || shutDown.isDone());

        source.give("").give("two").end();
        connection.peer().expect("twobehind");
        connection.peer().expectEnd();
        done(sent);
        done(shutDown);
        assertFails(ClosedChannelException.class, tooLate);
    }

    @Test
    void aStreamWrittenBeforeConnectingIsSent() throws Exception {
        Connection connection = connect(new Bootstrap(loops)
                .pipeline(p ->
                        p.channel().write(Transfer.of(source().give("early").end()))));
        connection.peer().expect("early");
    }

    @Test
    void writesHeldBehindItCountTowardsWritability() throws Exception {
        Connection connection = accept();
        Source first = source();
        Source second = source();
        connection.channel().write(Transfer.of(first));
        connection.channel().write(Transfer.of(second));
        connection.channel().write(zeros(100 * KIB));
        first.end();
        second.awaitRead();
        letLoopTurn();
        assertFalse(connection.channel().isWritable());
        second.end();
        connection.peer().expect(new byte[100 * KIB]);
        done(connection.channel().whenWritable());
    }

    @Test
    void aFailingStreamResetsTheConnectionAndIsReportedOnce() throws Exception {
        for (Exception cause : List.of(new IOException("broken"), new IllegalStateException("buggy"))) {
            var recorder = new Recorder();
            Connection connection = accept(recorder);
            connection.channel().write(Transfer.of(source().give("part").fail(cause)));
            connection.channel().write(text("behind"));
            connection.channel().close();
            connection.peer().expectReset();
            recorder.assertLife("error");
            assertSame(cause, recorder.onlyError());
        }
    }

    @Test
    void aHandlerThatFailsOnAChunkResetsTheConnection() throws Exception {
        Connection connection = accept(new Recorder() {
            @Override
            public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
                ((Buffer) message).release();
                throw new IllegalStateException("refused");
            }
        });
        assertFails(
                IllegalStateException.class,
                connection.channel().writeWithFuture(Transfer.of(source().give("x"))),
                "refused");
        connection.peer().expectReset();
    }

    @Test
    void removingTheHandlerInTheMiddleLetsNothingOvertake() throws Exception {
        var inverter = new Inverter();
        Connection connection = accept(inverter, new Recorder());
        Source source = source();
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(source));
        source.awaitRead();
        connection.channel().pipeline().remove(inverter);
        assertFails(IllegalStateException.class, connection.channel().writeWithFuture(text("plain")), "removed");
        assertFails(IllegalStateException.class, sent, "removed");
        connection.peer().expectReset();
    }

    @Test
    void aCloseDoesNotWaitForEverBehindABlockedStream() throws Exception {
        for (var deadline : List.of(ChannelOption.CLOSE_TIMEOUT, ChannelOption.SO_LINGER)) {
            Connection connection = accept(server(new Recorder()).childOption(deadline, Duration.ofMillis(50)));
            Source first = source();
            connection.channel().write(Transfer.of(first));
            Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(source()));
            Future<Channel> closed = connection.channel().close();
            first.end();
            done(closed);
            assertFails(IOException.class, sent);
            connection.peer().expectReset();
        }
    }

    @Test
    void itIsClosedWhenItsWriteIsCutShortOrNeverBegins() throws Exception {
        Channel channel = accept().channel();
        Source blocked = source();
        Future<Channel> sent = channel.writeWithFuture(Transfer.of(blocked));
        blocked.awaitRead();
        done(channel.abort());
        assertFails(ClosedChannelException.class, sent);
        assertFails(ClosedChannelException.class, channel.writeWithFuture(Transfer.of(source())));
        loops.close();
        assertFails(ClosedChannelException.class, channel.writeWithFuture(Transfer.of(source())));
        Transfer.of(source()).release();
    }
}
