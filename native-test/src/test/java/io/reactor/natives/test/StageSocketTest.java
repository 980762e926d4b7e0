package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.WaterMarks;
import io.reactor.codec.Compression;
import io.reactor.codec.Decoder;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Encoder;
import io.reactor.codec.Strings;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsSession;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stages on real threads and sockets. */
class StageSocketTest extends ThreadsContract {
    private final CountDownLatch go = new CountDownLatch(1);
    private final Recorder waiting = new Recorder() {
        @Override
        void afterRead(ChannelHandlerContext ctx) throws InterruptedException {
            go.await();
        }
    };

    @Test
    void aSlowStagePausesTheSocketAndCanAnswerAfterTheEnd() throws Exception {
        Connection connection = accept(staged(waiting));
        byte[] flood = noise(4 * MIB);
        var sent = connection.peer().sendInBackground(flood);
        assertReadingStops(MIB);
        go.countDown();
        done(sent);
        connection.peer().endOutput();
        waiting.await("inputEnded");
        assertArrayEquals(flood, waiting.input.toByteArray());
        connection.channel().write(text("late"));
        connection.channel().close();
        connection.peer().expect("late");
        waiting.assertLife("read", "inputEnded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void largeRepliesWaitForASlowPeerOrASlowEncoder(boolean slowEncoder) throws Exception {
        var encoder = new Encoder<>(Buffer.class) {
            @Override
            protected void encode(ChannelHandlerContext ctx, Buffer message, Buffer out) throws InterruptedException {
                go.await();
                out.writeBytes(message);
            }
        };
        Peer peer = accept(
                        slowEncoder ? staged(encoder) : new ChannelHandler() {},
                        DelimitedFrames.lines(),
                        staged(ChannelHandler.onRead((ctx, _) -> ctx.channel().write(zeros(64 * KIB - 1)))))
                .peer();
        peer.send("\n".repeat(256));
        peer.endOutput();
        assertReadingStops(256);
        go.countDown();
        assertEquals(FLOOD_BYTES, peer.socket().getInputStream().transferTo(OutputStream.nullOutputStream()));
    }

    @Test
    void repliesThatEncodeLargeWaitForASlowPeerToo() throws Exception {
        Peer peer = accept(server(
                                zerosEncoder(),
                                DelimitedFrames.lines(),
                                staged(ChannelHandler.onRead((ctx, _) -> ctx.write(64 * KIB))))
                        .childOption(ChannelOption.SO_SNDBUF, 64 * KIB)
                        .childOption(ChannelOption.WRITE_LIMIT_BYTES, 4L * MIB))
                .peer();
        peer.send("\n".repeat(256));
        peer.endOutput();
        assertReadingStops(256);
        assertEquals(FLOOD_BYTES, peer.socket().getInputStream().transferTo(OutputStream.nullOutputStream()));
    }

    @Test
    void inflatingOnAStageWaitsForALaterOne() throws Exception {
        Peer peer = accept(staged(Compression.GZIP.decoder()), staged(waiting)).peer();
        peer.send(gzipOfZeros(FLOOD_BYTES));
        peer.endOutput();
        assertReadingStops(MIB);
        go.countDown();
        waiting.await("inputEnded");
        assertEquals(FLOOD_BYTES, waiting.input.size());
    }

    @Test
    void aDecoderOnAStageThatLeavesLosesAndRepeatsNothing() throws Exception {
        var recorder = new Recorder();
        var oneByte = new Decoder() {
            @Override
            protected Object decode(ChannelHandlerContext ctx, Buffer in) {
                byte value = in.readByte();
                if (value == '4') {
                    ctx.pipeline().remove(this);
                }
                return text(Character.toString(value));
            }
        };
        accept(staged(oneByte), recorder).peer().send("12345");
        recorder.awaitBytes(5);
        assertEquals("12345", recorder.text());
    }

    @Test
    void requestsBeforeABadOneAreAnswered() throws Exception {
        Peer peer = accept(DelimitedFrames.lines(4), staged(ECHO)).peer();
        peer.send("a\nb\nfar too long\n");
        peer.expect("a\nb\n");
        peer.expectEnd();
    }

    @Test
    void inputBeforeAResetReachesTheLastHandlerFirst() throws Exception {
        var last = new Recorder();
        Peer peer = accept(
                        staged(ChannelHandler.onRead((ctx, message) -> {
                            go.await();
                            ctx.fireChannelRead(message);
                        })),
                        staged(last))
                .peer();
        peer.send("before");
        assertReadingStops(6);
        peer.reset();
        letLoopTurn();
        go.countDown();
        last.await("removed");
        assertEquals("before", last.text());
        assertEquals(
                List.of("read", "inactive"),
                last.events.stream()
                        .filter(Set.of("read", "inactive")::contains)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerThatWritesUntilTheChannelClosesIsStopped(boolean reset) throws Exception {
        var stopped = new CompletableFuture<Boolean>();
        Peer peer = accept(staged(ChannelHandler.onRead((ctx, _) -> {
                    while (ctx.channel().isActive()) {
                        ctx.write(text("tick"));
                        LockSupport.parkNanos(1_000_000);
                    }
                    stopped.complete(true);
                })))
                .peer();
        peer.send("x");
        peer.expect("tick");
        if (reset) {
            peer.reset();
        } else {
            peer.endOutput();
            letLoopTurn();
            peer.close();
        }
        assertTrue(done(stopped));
    }

    @Test
    void aHandlerMayWaitForItsWritesAndItsClose() throws Exception {
        var closed = new CompletableFuture<Channel>();
        var encoder = new ChannelHandler() {
            @Override
            public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise)
                    throws InterruptedException {
                promise.trySuccess(ctx.writeWithFuture(message).await());
            }
        };
        Peer peer = accept(staged(encoder), staged(ChannelHandler.onRead((ctx, message) -> {
                    ctx.writeWithFuture(message).await();
                    closed.complete(ctx.channel().close().await());
                })))
                .peer();
        peer.send("x");
        peer.expect("x");
        peer.expectEnd();
        peer.close();
        assertFalse(done(closed).isOpen());
    }

    @Test
    void aFileGoesThroughAnEncoderOnAStage(@TempDir Path folder) throws Exception {
        byte[] content = noise(MIB);
        Connection connection = accept(staged(Compression.GZIP.encoder(1)));
        connection.channel().write(Transfer.of(Files.write(folder.resolve("file"), content)));
        connection.channel().close();
        assertArrayEquals(
                content, new GZIPInputStream(connection.peer().socket().getInputStream()).readAllBytes());
    }

    @Test
    void anExecutorThatRefusesAbortsTheChannel() throws Exception {
        var recorder = new Recorder();
        var executor = closeLater(Executors.newSingleThreadExecutor());
        Peer peer = accept(ChannelHandler.onExecutor(executor, recorder)).peer();
        recorder.await("active");
        executor.shutdown();
        peer.send("x");
        peer.expectReset();
        recorder.assertLife("error");
        assertInstanceOf(RejectedExecutionException.class, recorder.onlyError());
    }

    @Test
    void aBatchThatItsExecutorThrewAwayIsRunWhenTheChannelCloses() throws Exception {
        var recorder = new Recorder();
        var executor = closeLater(Executors.newSingleThreadExecutor());
        executor.submit(() -> go.await(1, TimeUnit.HOURS));
        Connection connection = accept(ChannelHandler.onExecutor(executor, recorder));
        connection.peer().send("x");
        assertReadingStops(1);
        assertFalse(executor.shutdownNow().isEmpty());
        connection.channel().abort();
        recorder.assertLife();
    }

    @Test
    void aHandlerHearsOfTheEndEvenIfTheLoopEndsFirst() throws Exception {
        Peer peer = accept(staged(waiting)).peer();
        peer.sendInBackground(noise(MIB));
        waiting.await("read");
        done(loops.shutdownGracefully(Duration.ZERO));
        go.countDown();
        waiting.assertLife("read");
    }

    @Test
    void aListenerCannotHaveAStage() {
        assertFails(
                IllegalArgumentException.class,
                server().pipeline(p -> p.addLast(staged(ECHO))).bind(ANY_PORT),
                "listener");
    }

    @ParameterizedTest
    @ValueSource(strings = {"handler", "decoder"})
    void startTlsWorksAndFailsIfAStageHoldsPlainInput(String onStage) throws Exception {
        TlsContext context = serverSettings().build();
        for (String injected : List.of("", "injected\n", "half a line")) {
            var lines = new CopyOnWriteArrayList<String>();
            var started = new CompletableFuture<Future<TlsSession>>();
            ChannelHandler starter = ChannelHandler.onRead(String.class, (ctx, line) -> {
                lines.add(line);
                if (line.equals("STARTTLS")) {
                    started.complete(
                            context.startTlsAsServer(ctx.channel(), onStage.equals("handler") ? "go" : text("go\n")));
                }
            });
            Connection plain =
                    onStage.equals("handler") ? acceptLines(staged(starter)) : accept(staged(linesIn()), starter);
            plain.peer().send("STARTTLS\n" + injected);
            if (injected.isEmpty()) {
                plain.peer().expect("go\n");
                asJdkClient(plain.peer(), TLS_13).send("secret\n");
                eventually("the secret arrives", () -> lines.contains("secret"));
            } else {
                assertFails(SSLHandshakeException.class, done(started), "plain input");
                plain.peer().close();
                done(plain.channel().closeFuture());
                assertEquals(List.of("STARTTLS"), lines);
            }
        }
    }

    @Test
    void pipelinedHttpOverTlsIsAnsweredInOrder() throws Exception {
        assertPipelinedAnswers(acceptTls(
                        TLS_13,
                        serverHandler(),
                        HttpServerCodec.create(exchange -> exchange.addLast(
                                staged(new ChannelHandler() {}),
                                staged(ChannelHandler.onRead(
                                        HttpRequest.class,
                                        (ctx, request) -> ctx.write(HttpResponse.text(200, request.path())))))))
                .peer());
    }

    @Test
    void anHttpClientsLastResponseOutlivesTheCodecsClose() throws Exception {
        var body = new CompletableFuture<String>();
        Connection connection = connect(client(
                HttpClientCodec.http1(),
                staged(ChannelHandler.onRead(
                        HttpResponse.class, (_, response) -> body.complete(response.bodyText())))));
        done(connection.channel().writeWithFuture(HttpRequest.get("/")));
        connection.peer().send("HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nhi");
        assertEquals("hi", done(body));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void randomPipelinesEchoEveryLineInOrderOrLeakNothing(int seed) throws Exception {
        var random = new Random(seed);
        List<Executor> executors = List.of(VIRTUAL, Runnable::run, closeLater(Executors.newFixedThreadPool(2)));
        for (int round = 0; round < 12; round++) {
            var handlers = Stream.of(
                            jittery(random.nextLong()),
                            DelimitedFrames.lines(),
                            jittery(random.nextLong()),
                            Strings.frames(UTF_8),
                            jittery(random.nextLong()),
                            ECHO)
                    .map(handler -> random.nextInt(3) == 0
                            ? handler
                            : ChannelHandler.onExecutor(executors.get(random.nextInt(3)), handler))
                    .toArray(ChannelHandler[]::new);
            Connection connection = accept(server(handlers)
                    .childOption(ChannelOption.WATER_MARKS, new WaterMarks(128, 256 << random.nextInt(9))));
            byte[] lines = IntStream.range(0, random.nextInt(1, 300))
                    .mapToObj(i -> i + "x".repeat(random.nextInt(600)) + "\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            inBackground(() -> {
                connection.peer().send(lines);
                connection.peer().endOutput();
                return null;
            });
            if (random.nextInt(4) == 0) {
                connection.peer().expect("0");
                connection.channel().abort();
            } else {
                connection.peer().expect(lines);
                connection.peer().expectEnd();
            }
            done(connection.channel().closeFuture());
            assertPoolEmpties();
        }
    }

    /** Unlike the library's own, it leaves output alone, so that a reply to StartTLS need not wait for its stage. */
    private static Decoder linesIn() {
        return new Decoder() {
            @Override
            protected Object decode(ChannelHandlerContext ctx, Buffer in) {
                int length = in.toString(UTF_8).indexOf('\n');
                if (length < 0) {
                    return null;
                }
                var line = new byte[length + 1];
                in.readBytes(line, 0, line.length);
                return new String(line, 0, length, UTF_8);
            }
        };
    }

    /** Passes messages on, and now and then pauses for a moment or leaves. */
    private static ChannelHandler jittery(long seed) {
        var random = new Random(seed);
        return ChannelHandler.onRead((ctx, message) -> {
            ctx.fireChannelRead(message);
            int choice = random.nextInt(200);
            if (choice == 0) {
                ctx.pipeline().remove(ctx.name());
            } else if (choice < 20) {
                ReadPause pause = ctx.pauseReads();
                VIRTUAL.execute(() -> {
                    if (choice < 10) {
                        pause.readOne();
                    }
                    pause.resume();
                });
            }
        });
    }
}
