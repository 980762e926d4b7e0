package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.codec.Compression;
import io.reactor.codec.FixedFrames;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsHandler;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** close_notify, half-close, and writes around a close. */
class TlsCloseTest extends TlsContract {
    @Test
    void closeNotifyEndsTheInputWhileWritesStillWork() throws Exception {
        TlsHandler handler = serverHandler();
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_13, handler, recorder);
        tls.peer().send("request");
        tls.peer().endOutput();
        recorder.await("inputEnded");
        assertTrue(handler.receivedCloseNotify());
        done(tls.channel().writeWithFuture(text("reply")));
        tls.peer().expect("reply");
        tls.channel().shutdownOutput();
        tls.peer().expectEnd();

        // The peer keeps its socket.
        done(tls.channel().closeFuture());
        recorder.assertLife("read", "inputEnded");
    }

    @Test
    void anEndWithoutCloseNotifyCanBeToldApartAndOneInsideARecordIsAnError() throws Exception {
        for (int strayBytes : new int[] {0, 6}) {
            TlsHandler tls = serverHandler();
            var recorder = new Recorder();
            Peer plain = accept(tls, recorder).peer();
            asJdkClient(plain, TLS_13).send("whole");
            plain.send(Arrays.copyOf(new byte[] {23, 3, 3, 0, 40}, strayBytes));
            plain.endOutput();
            recorder.await(strayBytes == 0 ? "inputEnded" : "error");
            assertEquals("whole", recorder.text());
            assertFalse(tls.receivedCloseNotify());
            if (strayBytes > 0) {
                assertError(SSLException.class, recorder.onlyError(), "6 bytes into a TLS record");
            }
        }
    }

    @Test
    void theEndWaitsBehindPausedInput() throws Exception {
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_13, serverHandler(), recorder);
        ReadPause pause = tls.channel().pauseReads();
        done(tls.channel().shutdownOutput());
        tls.peer().expectEnd();
        tls.peer().send(noise(40 * KIB));
        tls.peer().endOutput();
        letLoopTurn();
        assertEquals(0, recorder.input.size());
        pause.resume();
        recorder.await("inputEnded");
        assertArrayEquals(noise(40 * KIB), recorder.input.toByteArray());
    }

    @Test
    void inputThatAStageHoldsOutlastsTheEndOfBothDirections() throws Exception {
        var work = new LinkedBlockingQueue<Runnable>();
        TlsHandler handler = serverHandler();
        var recorder = new Recorder();
        ChannelHandler stage =
                ChannelHandler.onExecutor(work::add, ChannelHandler.onRead((ctx, bytes) -> ctx.fireChannelRead(bytes)));
        Connection tls = acceptTls(TLS_13, handler, stage, FixedFrames.of(4), recorder);
        done(tls.channel().shutdownOutput());
        tls.peer().send("late");
        tls.peer().endOutput();
        eventually("close_notify arrives", handler::receivedCloseNotify);
        letLoopTurn();
        eventually("the end passes the stage", () -> {
            Stream.ofNullable(work.poll()).forEach(Runnable::run);
            return recorder.events.contains("inputEnded");
        });
        assertEquals("late", recorder.text());
        eventually("the channel closes", () -> {
            Stream.ofNullable(work.poll()).forEach(Runnable::run);
            return tls.channel().closeFuture().isDone();
        });
    }

    @Test
    void aLinkPassesABadRecordOnAsACut() throws Exception {
        Connection secured = accept(serverHandler());
        Connection behind = connect(client());
        secured.channel().link(behind.channel());
        asJdkClient(secured.peer(), TLS_13).send("good");
        behind.peer().expect("good");
        secured.peer().send(new byte[] {23, 3, 3, 0, 40, 0});
        secured.peer().endOutput();
        behind.peer().expectReset();
    }

    @Test
    void tls12StillSendsTheRepliesToWhatCameBeforeCloseNotify() throws Exception {
        Peer peer = acceptTls(TLS_12, serverHandler(), ECHO).peer();
        Runnable release = holdLoop();
        peer.send("last");
        peer.endOutput();
        release.run();
        peer.expect("last");
        peer.expectEnd();
    }

    @Test
    void tls12SendsRepliesThatALaterHandlerHolds() throws Exception {
        Peer peer = acceptTls(TLS_12, serverHandler(), Compression.GZIP.encoder(), ECHO)
                .peer();
        Runnable release = holdLoop();
        peer.send("last");
        peer.endOutput();
        release.run();
        assertEquals("last", new String(new GZIPInputStream(peer.socket().getInputStream()).readNBytes(4), UTF_8));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLinkPassesCloseNotifyOnOnlyIfItCame(boolean notifies) throws Exception {
        Connection front = accept(serverHandler());
        TlsHandler far = serverHandler();
        var recorder = new Recorder();
        Channel listener = listen(server(far, recorder));
        Channel behind = done(client(clientHandler()).connect(listener.localAddress()));
        onLoop(loops, () -> front.channel().link(behind));
        Peer secure = asJdkClient(front.peer(), TLS_13);
        secure.send("half");
        (notifies ? secure : front.peer()).endOutput();
        recorder.await("inputEnded");
        assertEquals("half", recorder.text());
        assertEquals(notifies, far.receivedCloseNotify());
    }

    @Test
    void aLinkPassesOnACloseNotifyThatAHandlerTookEarlier() throws Exception {
        var recorder = new Recorder();
        Connection front = acceptTls(TLS_13, serverHandler(), recorder);
        front.peer().endOutput();
        recorder.await("inputEnded");
        Connection behind = connect(client());
        onLoop(loops, () -> front.channel().link(behind.channel()));
        behind.peer().expectEnd();
        behind.peer().send("reply");
        front.peer().expect("reply");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anHttpBodyThatEndsWithTheConnectionNeedsCloseNotify(boolean notifies) throws Exception {
        var status = new CompletableFuture<Integer>();
        Connection plain = connect(client(clientHandler(), HttpClientCodec.http1(), new ChannelHandler() {
            @Override
            public void channelRead(ChannelHandlerContext ctx, Object message) {
                var response = (HttpResponse) message;
                status.complete(response.status());
                response.release();
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                status.completeExceptionally(cause);
            }
        }));
        Future<Channel> asked = plain.channel().writeWithFuture(HttpRequest.get("/"));
        Peer secure = asJdkServer(plain.peer(), TLS_13);
        done(asked);
        secure.send("HTTP/1.1 200 OK\r\n\r\nperhaps half");
        (notifies ? secure : plain.peer()).endOutput();
        if (notifies) {
            assertEquals(200, done(status));
        } else {
            assertError(HttpException.class, done(status.handle((_, cause) -> cause)), "without close_notify");
        }
    }

    @Test
    void tls12HasNoHalfClose() throws Exception {
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_12, serverHandler(), recorder);
        tls.peer().endOutput();
        recorder.await("inputEnded");
        assertFails(SocketException.class, tls.channel().writeWithFuture(text("late")), "no half-close");
    }

    @Test
    void repliesThatCannotBeSentDoNotCutTheInputShort() throws Exception {
        var recorder = new Recorder() {
            @Override
            void afterRead(ChannelHandlerContext ctx) {
                ctx.write(zeros(KIB));
            }
        };
        Peer peer =
                acceptTls(TLS_13, serverHandler(), FixedFrames.of(1), recorder).peer();
        Runnable release = holdLoop();
        peer.send(noise(100));
        peer.close();
        release.run();
        // The peer's close sends user_canceled first. OpenSSL passes over that, and goes on writing.
        boolean refusesReplies = serverEngine() == TlsContext.Engine.JDK;
        recorder.await(refusesReplies ? "error" : "inputEnded");
        assertArrayEquals(noise(100), recorder.input.toByteArray());
        if (refusesReplies) {
            assertError(SocketException.class, recorder.onlyError(), "both directions");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void aCloseDuringTheHandshakeStillSendsWhatWasWritten(String protocol) throws Exception {
        TlsHandler server = serverHandler();
        var recorder = new Recorder();
        Channel listener = listen(server(server, recorder));
        Channel channel =
                done(client(clientSettings().protocols(protocol).build().newHandler())
                        .connect(listener.localAddress()));
        channel.write(text("all of it"));
        channel.close();
        recorder.await("inputEnded");
        assertEquals("all of it", recorder.text());
        assertTrue(server.receivedCloseNotify());
    }

    @Test
    void aShutdownDuringTheHandshakeWaitsForIt() throws Exception {
        var recorder = new Recorder();
        Connection plain = accept(serverHandler(), recorder);
        Future<Channel> shutDown = plain.channel().shutdownOutput();
        assertFails(ClosedChannelException.class, plain.channel().writeWithFuture(text("late")));
        Peer peer = asJdkClient(plain.peer(), TLS_13);
        peer.expectEnd();
        peer.send("input goes on");
        done(shutDown);
        recorder.awaitBytes(13);
    }

    @Test
    void aCloseWithNothingToSendDoesNotWaitForTheHandshake() throws Exception {
        TlsHandler tls = serverHandler();
        Connection plain = accept(tls);
        plain.channel().close();
        plain.peer().expectEnd();
        plain.peer().close();
        assertFails(ClosedChannelException.class, tls.handshakeFuture());
    }

    @Test
    void writesFailAndAreReleasedWhenTheChannelEndsUnderThem() throws Exception {
        Channel shaking = accept(serverHandler()).channel();
        Channel open = acceptTls(TLS_13, serverHandler()).channel();
        for (Channel channel : List.of(shaking, open)) {
            var futures = new ArrayList<Future<Channel>>();
            onLoop(loops, () -> {
                futures.add(channel.writeWithFuture(text("one")));
                futures.add(channel.writeWithFuture(text("two")));
                channel.abort();
                futures.add(channel.writeWithFuture(text("three")));
            });
            done(channel.closeFuture());
            futures.add(channel.writeWithFuture(text("four")));
            futures.forEach(future -> assertFails(ClosedChannelException.class, future));
        }
    }

    @Test
    void unwatchedWritesThatAnAbortDropsAreReported() throws Exception {
        var recorder = new Recorder();
        Channel channel = accept(serverHandler(), recorder).channel();
        channel.write(text("held"));
        channel.abort();
        recorder.assertLife("error");
        assertError(ClosedChannelException.class, recorder.onlyError());
    }

    @Test
    void gatheredWritesThatAnAbortDropsAreReported() throws Exception {
        var recorder = new Recorder();
        Channel channel = acceptTls(TLS_13, serverHandler(), recorder).channel();
        onLoop(loops, () -> {
            channel.write(text("lost"));
            channel.abort();
        });
        recorder.assertLife("error");
    }

    @Test
    void theHandlerRefusesToRunOffTheLoop() throws Exception {
        TlsHandler tls = serverHandler();
        Peer peer = accept(ChannelHandler.onExecutor(task -> inBackground(Executors.callable(task)), tls))
                .peer();
        assertFails(IllegalStateException.class, tls.handshakeFuture(), "must run on the loop");
        peer.expectEnd();
    }

    @Test
    void removingTheHandlerNeverLetsPlainTextOut() throws Exception {
        TlsHandler handler = serverHandler();
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_13, handler, recorder);
        tls.channel().pipeline().remove(handler);
        assertFails(ClosedChannelException.class, tls.channel().writeWithFuture(text("secret")));
        assertError(IllegalStateException.class, recorder.errors.getFirst(), "endTls");
    }
}
