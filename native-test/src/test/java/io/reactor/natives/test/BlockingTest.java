package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.LocalAddress;
import io.reactor.codec.Compression;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import io.reactor.codec.Strings;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.tls.TlsContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The blocking view of a channel. */
@Timeout(120)
class BlockingTest extends ThreadsContract {
    private static final BlockingChannel.Session ECHO_SESSION = connection -> {
        for (Object message; (message = connection.read()) != null; ) {
            connection.write(message);
        }
    };

    private Peer peer;

    @Test
    void aSessionEchoesThroughCodecsAndClosesWhenItReturns() throws Exception {
        peer = acceptLines(BlockingChannel.serve(ECHO_SESSION)).peer();
        peer.send("one\r");
        peer.send("\ntwo\n");
        peer.endOutput();
        peer.expect("one\ntwo\n");
        peer.expectEnd();
    }

    @Test
    void sessionsWhoseInputComesInOneTurnAllWake() throws Exception {
        assertAllEchoInOneTurn(waitingSessions(20, ECHO_SESSION));
    }

    @Test
    void sessionsWakeAlthoughTheLoopCanStartNoThread() throws Exception {
        List<Peer> peers = waitingSessions(20, ECHO_SESSION);
        var failsNewThreads = new InheritableThreadLocal<String>() {
            @Override
            protected String childValue(String parentValue) {
                throw new OutOfMemoryError("unable to create native thread");
            }
        };
        onLoop(loops, () -> failsNewThreads.set("on"));
        assertAllEchoInOneTurn(peers);
        onLoop(loops, failsNewThreads::remove);
    }

    @Test
    void aReaderDoesNotWaitBehindABacklogOfTasks() throws Exception {
        var read = new CountDownLatch(1);
        List<Peer> peers = waitingSessions(1, connection -> {
            connection.read();
            read.countDown();
        });
        Runnable release = holdLoop();
        peers.getFirst().send("hello");
        for (int i = 0; i < 500; i++) {
            loops.submit(() -> read.await(10, TimeUnit.MILLISECONDS));
        }
        var unreadBehindTheBacklog = loops.submit(read::getCount);
        release.run();
        assertEquals(0, done(unreadBehindTheBacklog));
    }

    @Test
    void streamsCopyAFloodInBoundedMemory() throws Exception {
        peer = accept(BlockingChannel.serve(
                        connection -> connection.inputStream().transferTo(connection.outputStream())))
                .peer();
        byte[] flood = noise(FLOOD_BYTES);
        peer.sendInBackground(flood);
        assertReadingStops(FLOOD_BYTES - 1);
        peer.expect(flood);
    }

    @Test
    void aWriterOfObjectsThatEncodeLargeWaitsForRoomToo() throws Exception {
        BlockingChannel connection = open(zerosEncoder());
        connection.channel().setOption(ChannelOption.WRITE_LIMIT_BYTES, 4L * MIB);
        Runnable release = holdLoop();
        connection.setTimeout(Duration.ofMillis(50));
        var written = new AtomicInteger();
        assertThrows(SocketTimeoutException.class, () -> {
            for (; written.get() < 10_000; written.incrementAndGet()) {
                connection.write(128 * KIB);
            }
        });
        release.run();
        connection.close();
        assertEquals(
                written.get() * 128L * KIB, peer.socket().getInputStream().transferTo(OutputStream.nullOutputStream()));
    }

    @Test
    void aSlowReaderPausesInflating() throws Exception {
        BlockingChannel connection = open(Compression.GZIP.decoder());
        peer.send(gzipOfZeros(FLOOD_BYTES));
        peer.endOutput();
        assertReadingStops(MIB);
        assertEquals(FLOOD_BYTES, connection.inputStream().transferTo(OutputStream.nullOutputStream()));
        assertNull(connection.read());
        connection.write(text("still open"));
        peer.expect("still open");
    }

    @Test
    void aClientCanEndItsOutputAndReadOn() throws Exception {
        BlockingChannel connection = open();
        try (OutputStream out = connection.outputStream()) {
            out.write('a');
        }
        assertThrows(ClosedChannelException.class, () -> connection.write(text("b")));
        peer.expect("a");
        peer.expectEnd();
        peer.send(new byte[] {-1, 2});
        peer.close();
        done(connection.channel().closeFuture());
        assertEquals(255, connection.inputStream().read());
        assertEquals(1, connection.inputStream().available());
        assertArrayEquals(new byte[] {2}, connection.inputStream().readAllBytes());
    }

    @Test
    void timeoutsAndInterruptsLeaveTheConnectionUsable() throws Exception {
        BlockingChannel connection = open();
        connection.setTimeout(Duration.ofMillis(20));
        assertThrows(SocketTimeoutException.class, connection::read);
        connection.write(zeros(FLOOD_BYTES));
        assertThrows(SocketTimeoutException.class, () -> connection.write(text("dropped")));
        connection.setTimeout(Duration.ZERO);
        interruptOnceWaiting();
        assertThrows(InterruptedException.class, connection::read);
        interruptOnceWaiting();
        assertThrows(InterruptedException.class, () -> connection.write(text("dropped")));
        interruptOnceWaiting();
        assertThrows(InterruptedIOException.class, connection.inputStream()::read);
        assertTrue(Thread.interrupted());
        peer.expect(new byte[FLOOD_BYTES]);
        connection.write(text("next"));
        peer.expect("next");
        peer.send("x");
        assertEquals(1, connection.read(Buffer.class).readableBytes());
    }

    @Test
    void aResetComesAfterTheInputBeforeIt() throws Exception {
        BlockingChannel connection = open(DelimitedFrames.lines(), Strings.frames(UTF_8));
        peer.send("a\nb\n");
        assertEquals("a", connection.read());
        peer.reset();
        done(connection.channel().closeFuture());
        assertEquals("b", connection.read());
        assertThrows(SocketException.class, connection::read);
        assertThrows(SocketException.class, () -> connection.write("c"));
    }

    @Test
    void aWaitingWriterFailsWithTheConnection() throws Exception {
        BlockingChannel connection = open();
        connection.write(zeros(FLOOD_BYTES));
        var writer = inBackground(() -> assertThrows(IOException.class, () -> connection.write(text("x"))));
        peer.reset();
        done(writer);
    }

    @Test
    void aTruncatedMessageIsAnErrorAndNotTheEnd() throws Exception {
        BlockingChannel connection = open(LengthFrames.int32());
        peer.send(new byte[] {0, 0, 0, 9, 1});
        peer.endOutput();
        assertMentions(assertThrows(IOException.class, connection::read).getMessage(), "unfinished");
    }

    @Test
    void closingTheChannelStopsAReaderWhileItStillLingers() throws Exception {
        BlockingChannel connection = open();
        connection.write(zeros(FLOOD_BYTES));
        var reader = inBackground(() -> assertThrows(ClosedChannelException.class, connection::read));
        connection.channel().close();
        done(reader);
        assertFalse(connection.channel().closeFuture().isDone());
    }

    @Test
    void aMessageIsReleasedAtTheNextReadUnlessKept() throws Exception {
        BlockingChannel connection = open(DelimitedFrames.lines());
        peer.send("a\nb\nc\nunread\n");
        Buffer first = connection.read(Buffer.class);
        try (var kept = connection.read(Buffer.class).keep()) {
            Buffer last = connection.read(Buffer.class);
            connection.close();
            assertTrue(first.isReleased() && last.isReleased() && !kept.isReleased());
        }
        assertThrows(ClosedChannelException.class, connection::read);
    }

    @Test
    void callsFailOnALoopAndAfterIt() throws Exception {
        BlockingChannel connection = open();
        assertFails(IllegalStateException.class, loops.submit(() -> connection.read()), "loop");
        done(loops.shutdownGracefully(Duration.ZERO));
        assertThrows(IOException.class, connection::read);
        assertThrows(IOException.class, () -> connection.write(text("x")));
    }

    @Test
    void aRefusedConnectThrowsItsCause() throws Exception {
        var closed = plainListener();
        closed.close();
        assertThrows(ConnectException.class, () -> BlockingChannel.connect(client(), closed.getLocalSocketAddress()));
    }

    @Test
    void aSessionThatThrowsResetsAndOneThatAnswersEarlyIsHeard() throws Exception {
        peer = accept(BlockingChannel.serve(connection -> {
                    connection.read();
                    throw new IOException("expected");
                }))
                .peer();
        peer.send("x");
        peer.expectReset();

        peer = accept(BlockingChannel.serve(connection -> {
                    connection.read();
                    connection.write(text("too large"));
                }))
                .peer();
        peer.send(new byte[10 * MIB]);
        peer.expect("too large");
        peer.expectEnd();
    }

    @Test
    void httpOverTlsWorksOnBothSides() throws Exception {
        ChannelHandler pages = BlockingChannel.serve(connection -> {
            for (HttpRequest request; (request = connection.read(HttpRequest.class)) != null; ) {
                connection.write(HttpResponse.text(200, request.path()));
            }
        });
        assertPipelinedAnswers(
                acceptTls(TLS_13, serverHandler(), HttpServerCodec.create(exchange -> exchange.addLast(pages)))
                        .peer());

        int port = portOf(listen(server(serverHandler(), HttpServerCodec.create(exchange -> exchange.addLast(pages))))
                .localAddress());
        try (var connection =
                BlockingChannel.connect(client(clientHandler(), HttpClientCodec.http1()), "localhost", port)) {
            connection.write(HttpRequest.get("/last").header("Connection", "close"));
            assertEquals("/last", connection.read(HttpResponse.class).bodyText());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "injected\n"})
    void startTlsWorksAndNeverYieldsPlainInput(String injected) throws Exception {
        BlockingChannel connection = open(DelimitedFrames.lines(), Strings.frames(UTF_8));
        TlsContext context = clientSettings().build();
        peer.send("go\n" + injected);
        assertEquals("go", connection.read());
        context.startTlsAsClient(connection.channel(), "localhost");
        if (injected.isEmpty()) {
            asJdkServer(peer, TLS_13).send("secret\n");
            assertEquals("secret", connection.read());
        } else {
            assertMentions(
                    assertThrows(SSLHandshakeException.class, connection::read).getMessage(), "plain input");
        }
    }

    /** Over in-VM pipes, which need no descriptors. The example's test does it over sockets. */
    @Test
    @Tag("long")
    void tenThousandConnectionsAreServedAtOnce() throws Exception {
        SocketAddress address = done(server(BlockingChannel.serve(ECHO_SESSION)).bind(LocalAddress.of("many")))
                .localAddress();
        var connections = new ArrayList<BlockingChannel>();
        for (int i = 0; i < 10_000; i++) {
            connections.add(BlockingChannel.connect(client(), address));
            connections.getLast().write(i);
        }
        for (int i = 0; i < connections.size(); i++) {
            try (BlockingChannel connection = connections.get(i)) {
                assertEquals(i, connection.read());
            }
        }
    }

    private BlockingChannel open(ChannelHandler... handlers) throws Exception {
        var listener = plainListener();
        var connection = closeLater(BlockingChannel.connect(
                client(handlers).option(ChannelOption.SO_SNDBUF, 64 * KIB), listener.getLocalSocketAddress()));
        peer = closeLater(new Peer(listener.accept()));
        return connection;
    }

    private static void interruptOnceWaiting() {
        Thread caller = Thread.currentThread();
        inBackground(() -> {
            eventually("the caller waits", () -> caller.getState() != Thread.State.RUNNABLE);
            caller.interrupt();
            return null;
        });
    }

    /** Returns the peers of sessions that all wait for input. */
    private List<Peer> waitingSessions(int count, BlockingChannel.Session session) throws Exception {
        var threads = new CopyOnWriteArrayList<Thread>();
        Channel listener = listen(server(BlockingChannel.serve(connection -> {
            threads.add(Thread.currentThread());
            session.run(connection);
        })));
        var peers = new ArrayList<Peer>();
        for (int i = 0; i < count; i++) {
            peers.add(dial(listener));
        }
        eventually(
                "all sessions wait",
                () -> threads.size() == count
                        && threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
        return peers;
    }

    private void assertAllEchoInOneTurn(List<Peer> peers) throws Exception {
        Runnable release = holdLoop();
        for (Peer each : peers) {
            each.send("hello");
        }
        release.run();
        for (Peer each : peers) {
            each.expect("hello");
        }
    }
}
