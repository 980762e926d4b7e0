package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoop;
import io.reactor.channel.Transfer;
import io.reactor.channel.TypedHandler;
import io.reactor.http.tunnel.TunnelServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same handlers on both sides, over real sockets, in both versions. */
class MultiplexedTest extends Network {
    private static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    private static final String SETTINGS = "\0\0\0\4\0\0\0\0\0";

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void manyBodiesComeBackWhole(boolean http2, boolean streams) throws Exception {
        serveBoth(
                HttpServerCodec.builder()
                        .streamIf(_ -> streams)
                        .compression(true)
                        .maxConcurrentStreams(7),
                Network::echo);
        Channel connection = connect(HttpClientCodec.builder(), http2);
        List<byte[]> bodies = IntStream.range(0, 30)
                .mapToObj(i -> randomBytes(i * i * i * 20))
                .toList();
        List<Future<HttpResponse>> responses = bodies.stream()
                .map(body -> HttpClientCodec.send(
                        connection, HttpRequest.of("POST", "/").body(body)))
                .toList();
        for (int i = 0; i < bodies.size(); i++) {
            try (HttpResponse response = responses.get(i).await()) {
                assertEquals(http2 ? HttpVersion.HTTP_2 : HttpVersion.HTTP_1_1, response.version());
                assertArrayEquals(bodies.get(i), response.body().toByteArray());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileGoesUpAndComesBackThroughStagesOnBothSides(boolean http2, @TempDir Path directory) throws Exception {
        byte[] content = randomBytes(5 << 20);
        Path file = Files.write(directory.resolve("file"), content);
        try (var workers = Executors.newVirtualThreadPerTaskExecutor()) {
            serveBoth(HttpServerCodec.builder().streamIf(_ -> true), () -> ChannelHandler.onExecutor(workers, echo()));
            Channel connection = connect(HttpClientCodec.builder().streamIf(_ -> true), http2);
            var received = new ByteArrayOutputStream();
            var end = new CompletableFuture<HttpEnd>();
            ChannelHandler reader = ChannelHandler.onRead((_, message) -> {
                if (message instanceof Buffer piece) {
                    received.writeBytes(piece.toByteArray());
                } else if (message instanceof HttpEnd last) {
                    end.complete(last);
                }
            });
            Channel stream = HttpClientCodec.openStream(
                            connection, pipeline -> pipeline.addLast(ChannelHandler.onExecutor(workers, reader)))
                    .await();
            stream.write(HttpRequest.of("PUT", "/").streamed());
            stream.write(Transfer.of(file));
            stream.write(HttpEnd.of(HttpHeaders.create().add("Done", "yes")));
            assertEquals("yes", end.get().trailers().get("Done"));
            assertArrayEquals(content, received.toByteArray());
            assertNull(stream.closeFuture().await().closeCause());
            loops.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBlockingSessionEchoesUntilItsInputEnds(boolean http2) throws Exception {
        var ending = new CompletableFuture<String>();
        serveBoth(
                HttpServerCodec.builder().streamIf(_ -> true),
                () -> BlockingChannel.serve(exchange -> {
                    try {
                        for (Object part; (part = exchange.read()) != null; ) {
                            exchange.write(part instanceof HttpRequest request ? answerStreamed(request) : part);
                        }
                        ending.complete("clean");
                    } catch (IOException e) {
                        ending.complete(e.toString());
                    }
                }));
        Channel connection = connect(HttpClientCodec.builder(), http2);
        byte[] body = randomBytes(2 << 20);
        try (HttpResponse response = HttpClientCodec.send(
                        connection, HttpRequest.of("POST", "/").body(body))
                .await()) {
            assertArrayEquals(body, response.body().toByteArray());
        }
        connection.close();
        assertEquals("clean", ending.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDrainAnswersWhatHasBegunAndTheRestIsKnownToBeUnprocessed(boolean http2) throws Exception {
        var unanswered = new CompletableFuture<ChannelHandlerContext>();
        Channel listener = serveBoth(
                HttpServerCodec.builder().maxConcurrentStreams(1),
                () -> ChannelHandler.onRead((ctx, _) -> unanswered.complete(ctx)));
        Channel connection = connect(HttpClientCodec.builder(), http2);
        Future<HttpResponse> first = HttpClientCodec.send(connection, HttpRequest.get("/"));
        Future<HttpResponse> second = HttpClientCodec.send(connection, HttpRequest.get("/"));
        ChannelHandlerContext server = unanswered.get();
        server.pipeline().addLast(new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                server.write(HttpResponse.text(200, "last"));
            }
        });
        Future<Channel> drained = listener.drain(Duration.ofMinutes(5));
        try (HttpResponse response = first.await()) {
            assertEquals("last", response.bodyText());
        }
        Throwable refusal =
                assertThrows(CompletionException.class, second::await).getCause();
        assertTrue(assertInstanceOf(StreamResetException.class, refusal).wasNeverProcessed());
        drained.await();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResponseThatIsCutIsAnError(boolean http2) throws Exception {
        serveBoth(
                HttpServerCodec.builder(),
                () -> ChannelHandler.onRead((ctx, _) -> {
                    ctx.write(HttpResponse.of(200).streamed());
                    ctx.write(Buffer.wrap(new byte[10]));
                    ctx.close();
                }));
        Future<HttpResponse> response =
                HttpClientCodec.send(connect(HttpClientCodec.builder(), http2), HttpRequest.get("/"));
        assertInstanceOf(
                IOException.class,
                assertThrows(CompletionException.class, response::await).getCause());
    }

    @Test
    void echoesSurviveRandomPausesAndTheResetsOfTheirNeighbours() throws Exception {
        serveBoth(
                HttpServerCodec.builder()
                        .streamIf(_ -> true)
                        .streamWindowBytes(65_535)
                        .maxConcurrentStreams(8),
                Network::echo);
        Channel connection = connect(
                HttpClientCodec.builder()
                        .streamIf(_ -> true)
                        .streamWindowBytes(65_535)
                        .maxConcurrentStreams(8),
                true);
        List<FitfulClient> clients =
                IntStream.range(0, 60).mapToObj(FitfulClient::new).toList();
        clients.forEach(client -> HttpClientCodec.openStream(connection, pipeline -> pipeline.addLast(client)));
        for (FitfulClient client : clients) {
            byte[] received = client.result.get();
            assertArrayEquals(client.givesUp ? Arrays.copyOf(client.body, received.length) : client.body, received);
        }
    }

    @Test
    void streamsAreNotCountedAsConnections() throws Exception {
        var arrived = new CountDownLatch(3);
        serveBoth(HttpServerCodec.builder(), () -> ChannelHandler.onRead((_, _) -> arrived.countDown()));
        Channel connection = connect(HttpClientCodec.builder(), true);
        IntStream.range(0, 3)
                .forEach(_ -> HttpClientCodec.openStream(connection, _ -> {})
                        .addListener(opened -> opened.resultNow().write(HttpRequest.get("/"))));
        arrived.await();
        long connections = 0;
        for (EventLoop loop : loops.executors()) {
            connections += loop.submit(() -> loop.stats().connections()).get();
        }
        assertEquals(2, connections);
    }

    @Test
    void aTunnelRunsOverOneStream() throws Exception {
        serve(pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))));
        String target = "127.0.0.1:" + port;
        serveBoth(HttpServerCodec.builder(), TunnelServer.allowing((_, _) -> true)::newHandler);
        String fields = "\2\7CONNECT\1" + (char) target.length() + target;
        String head = "\0\0" + (char) fields.length() + "\1\4\0\0\0\1" + fields;
        String data = "\0\0\4\0%c\0\0\0\1ping";
        try (Socket client = send(PREFACE + SETTINGS + head + data.formatted(1))) {
            var received = new StringBuilder();
            while (!received.toString().endsWith(data.formatted(0) + "\0\0\0\0\1\0\0\0\1")) {
                int next = client.getInputStream().read();
                assertNotEquals(-1, next);
                received.append((char) next);
            }
        }
    }

    @Test
    void aFloodEndsItsOwnConnectionAndNoOther() throws Exception {
        serveBoth(HttpServerCodec.builder(), Network::echo);
        Channel other = connect(HttpClientCodec.builder(), true);

        try (Socket flooding = send(PREFACE + SETTINGS.repeat(5000))) {
            assertTrue(restOf(flooding).endsWith("the last being SETTINGS"));
        }
        try (HttpResponse response =
                HttpClientCodec.send(other, HttpRequest.get("/")).await()) {
            assertEquals(200, response.status());
        }
    }

    /** Each value is long enough for both sides to choose the Huffman code, so this checks all of it that HTTP uses. */
    @Test
    void nghttpdServesOurClientAndUnderstandsEveryCharacter(@TempDir Path directory) throws Exception {
        byte[] content = randomBytes(2 << 20);
        Files.write(directory.resolve("file"), content);
        try (var free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            port = free.getLocalPort();
        }
        String value = IntStream.range(0x20, 0x100)
                .filter(c -> c != 0x7f)
                .mapToObj(c -> "eeeeeeee" + (char) c + "e")
                .collect(Collectors.joining());
        Process nghttpd = start(
                "/usr/sbin/nghttpd",
                "-v",
                "-a",
                "127.0.0.1",
                "-m",
                "3",
                "-d",
                directory.toString(),
                "--no-tls",
                "" + port);
        try (var log = nghttpd.inputReader(ISO_8859_1)) {
            assertTrue(log.readLine().contains("listen"));
            var sawValue = CompletableFuture.supplyAsync(
                    () -> log.lines().filter(line -> line.endsWith(value)).count());
            Channel connection = connect(HttpClientCodec.builder(), true);
            List<Future<HttpResponse>> responses = IntStream.range(0, 10)
                    .mapToObj(_ -> HttpClientCodec.send(
                            connection, HttpRequest.get("/file").header("X-All", value)))
                    .toList();
            for (Future<HttpResponse> each : responses) {
                try (HttpResponse response = each.await()) {
                    assertArrayEquals(content, response.body().toByteArray());
                }
            }
            nghttpd.toHandle().destroy();
            assertEquals(10, sawValue.get());
        } finally {
            nghttpd.destroyForcibly();
        }
    }

    private static HttpResponse answerStreamed(HttpRequest request) {
        request.release();
        return HttpResponse.of(200).streamed();
    }

    private Channel serveBoth(HttpServerCodec.Builder codec, Supplier<ChannelHandler> handler)
            throws InterruptedException {
        return serve(pipeline -> pipeline.addLast(codec.build(exchange -> exchange.addLast(handler.get()))));
    }

    private Channel connect(HttpClientCodec.Builder codec, boolean http2) throws InterruptedException {
        return new Bootstrap(loops)
                .pipeline(pipeline ->
                        pipeline.addLast(codec.http2PriorKnowledge(http2).buildMultiplexed()))
                .connect("127.0.0.1", port)
                .await();
    }

    /** Uploads in pieces of any size, pauses now and then while it reads, and may reset its stream. */
    private static final class FitfulClient extends TypedHandler<Buffer> {
        final CompletableFuture<byte[]> result = new CompletableFuture<>();
        final byte[] body;
        final boolean givesUp;
        private final Random random;
        private final ByteArrayOutputStream received = new ByteArrayOutputStream();

        FitfulClient(int seed) {
            super(Buffer.class);
            random = new Random(seed);
            body = randomBytes(random.nextInt(400_000));
            givesUp = seed % 3 == 0;
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            ctx.write(HttpRequest.of("POST", "/").streamed());
            for (int at = 0, length; at < body.length; at += length) {
                length = Math.min(body.length - at, random.nextInt(1 << random.nextInt(18)));
                ctx.write(ctx.allocator().allocate(length).writeBytes(body, at, length));
            }
            ctx.write(HttpEnd.of());
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, Buffer piece) {
            received.writeBytes(piece.toByteArray());
            if (givesUp && random.nextInt(4) == 0) {
                ctx.channel().abort();
            } else if (random.nextInt(4) == 0) {
                ctx.eventLoop().schedule(ctx.pauseReads()::resume, random.nextInt(3), TimeUnit.MILLISECONDS);
            }
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext ctx) {
            result.complete(received.toByteArray());
        }
    }
}
