package io.reactor.http;

import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.OK;
import static io.reactor.http.Connection.POST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.Transfer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerSocketsTest extends Network {
    @Test
    void answersFromOtherThreadsKeepTheOrderOfRequests() throws Exception {
        answer((ctx, request) -> {
            Runnable answer = () -> ctx.write(HttpResponse.of(200).body(request.target()));
            switch (Integer.parseInt(request.target().substring(1)) % 3) {
                case 0 -> loops.schedule(answer, 1, TimeUnit.MILLISECONDS);
                case 1 -> answer.run();
                default -> Thread.startVirtualThread(answer);
            }
        });
        assertPipelineIsAnsweredInOrder();
    }

    @Test
    void aResetIsNoticedWhileAnAnswerIsAwaitedWithRequestsBehindIt() throws Exception {
        var accepted = new CompletableFuture<Channel>();
        answer((ctx, _) -> accepted.complete(ctx.channel()));
        try (Socket socket = send(GET.repeat(16))) {
            accepted.get();
            socket.setSoLinger(true, 0);
        }
        assertFalse(accepted.get().closeFuture().await().isOpen());
    }

    @Test
    void aRefusalReachesAClientThatIsStillUploading() throws Exception {
        serve(pipeline ->
                pipeline.addLast(HttpServerCodec.builder().maxBodyBytes(1000).build(_ -> {})));
        String answer = exchange(POST + "Content-Length: 10000000\r\n\r\n" + "x".repeat(10_000_000));
        assertTrue(answer.startsWith("HTTP/1.1 413 ") && answer.endsWith("longer than 1000 bytes\n"), answer);
    }

    @Test
    void anErrorThatReachesTheEndOfThePipelineGivesA500() throws Exception {
        answer((_, _) -> {
            throw new IOException("expected by the test");
        });
        assertTrue(exchange(GET).startsWith("HTTP/1.1 500 "));
    }

    @Test
    void anHttpExceptionThatReachesTheEndOfThePipelineGivesItsOwnStatus() throws Exception {
        answer((_, request) -> request.form());
        String answer = exchange(GET);
        assertTrue(answer.startsWith("HTTP/1.1 415 ") && answer.endsWith("x-www-form-urlencoded\n"), answer);
    }

    @Test
    void aStreamGoesUnderAContentLengthOnlyIfItHasThatLength() throws Exception {
        answer((ctx, request) -> {
            ctx.write(HttpResponse.of(200)
                    .header("Content-Length", request.path().substring(1))
                    .streamed());
            ctx.write(Transfer.of(new ByteArrayInputStream("stream".getBytes(UTF_8))));
            ctx.write(HttpEnd.of());
        });
        assertEquals(
                (OK + "Content-Length: 6\r\n\r\nstream").repeat(2),
                exchange(GET.replace("/ ", "/6 ").repeat(2)));
        assertEquals(
                OK + "Content-Length: 7\r\n\r\nstream",
                exchange(GET.replace("/ ", "/7 ").repeat(2)));
    }

    @Test
    void aFileInAChunkedBodyIsOneChunkThatIsNeverRead(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("file"), "x".repeat(0x20000));
        answer((ctx, _) -> List.of(HttpResponse.of(200).streamed(), Transfer.of(file), HttpEnd.of())
                .forEach(ctx::write));
        assertEquals(OK + Connection.CHUNKED + "20000\r\n" + Files.readString(file) + "\r\n0\r\n\r\n", exchange(GET));
    }

    @Test
    void aWholeMessageCountsAtItsSize() {
        try (var response = HttpResponse.of(200).header("A", "b").body(new byte[1000])) {
            assertEquals(1006, response.sizeInBytes());
            assertEquals(1005, response.body(response.body().skipBytes(1)).sizeInBytes());
            assertEquals(6, response.streamed().sizeInBytes());
        }
    }

    @Test
    void aConnectionThatIsGivenBackOnItsLastResponseIsNotLentAgain() throws Exception {
        SocketAddress server = answer((ctx, _) -> ctx.write(HttpResponse.of(200).header("Connection", "close")))
                .localAddress();
        var bootstrap = new Bootstrap(loops).pipeline(pipeline -> pipeline.addLast(HttpClientCodec.http1()));
        try (ChannelPool pool = ChannelPool.builder(bootstrap, server).build()) {
            ChannelPool.Lease lease = pool.acquire().await();
            var idle = new CompletableFuture<Integer>();
            lease.channel().pipeline().addLast(ChannelHandler.onRead((_, _) -> {
                lease.close();
                idle.complete(pool.stats().idle());
            }));
            lease.channel().write(HttpRequest.get("/"));
            assertEquals(0, idle.get());
        }
    }

    @Test
    void transfersOfUnknownLengthGoInChunksWithTheNextAnswerBehindThem(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("file"), "file");
        answer((ctx, _) -> {
            ctx.write(HttpResponse.of(200).streamed());
            ctx.write(Transfer.of(new ByteArrayInputStream("stream".getBytes(UTF_8))));
            ctx.write(Transfer.of(file));
            ctx.write(HttpEnd.of());
        });
        String head = OK + Connection.CHUNKED;
        String body = "6\r\nstream\r\n4\r\nfile\r\n0\r\n\r\n";
        assertEquals(head + body + OK + "\r\n" + head + body, exchange(GET + GET.replace("GET", "HEAD") + GET));
    }

    @Test
    void whatIsReadCanBeWrittenToAnotherChannel() throws Exception {
        serve(pipeline -> pipeline.addLast(HttpServerCodec.builder()
                .streamIf(_ -> true)
                .build(exchange -> exchange.addLast(
                        ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
                            ctx.write(HttpResponse.of(103)
                                    .header("Link", request.headers().get("Host")));
                            ctx.fireChannelRead(request);
                        }),
                        echo()))));
        var downstream = new AtomicReference<Channel>();
        Channel upstream = new Bootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(
                        Connection.plainClient()
                                .streamIf(_ -> true)
                                .interimResponses(true)
                                .buildHttp1(),
                        ChannelHandler.onRead((_, message) -> downstream.get().write(message))))
                .connect("localhost", port)
                .await();
        String hint = "HTTP/1.1 103 Early Hints\r\nLink: localhost:" + port + "\r\n\r\n";
        serve(pipeline -> {
            downstream.set(pipeline.channel());
            pipeline.addLast(HttpServerCodec.builder()
                    .streamIf(_ -> true)
                    .build(exchange -> exchange.addLast(ChannelHandler.onRead((_, message) -> {
                        if (message instanceof HttpRequest request) {
                            request.removeHopByHopHeaders().headers().remove("Host");
                        }
                        upstream.write(message);
                    }))));
        });
        String chunks = Connection.CHUNKED + "1\r\nx\r\n0\r\nT: 1\r\n\r\n";
        String head = hint + OK + "Content-Type: text/plain; charset=utf-8\r\n";
        assertEquals(head + chunks + head + "Content-Length: 0\r\n\r\n", exchange(POST + chunks + GET));
    }

    @Test
    void continueNeverLandsInsideAnAnswerFromAnotherThread() throws Exception {
        answerHeadsFromAnotherThread(HttpResponse.of(200).streamed(), new CopyOnWriteArrayList<>());
        String answer = exchange(POST + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n");
        assertEquals("HTTP/1.1 100 Continue\r\n\r\n" + OK + Connection.CHUNKED, answer);
        answerHeadsFromAnotherThread(HttpResponse.of(401), new CopyOnWriteArrayList<>());
        answer = exchange(POST + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n");
        assertEquals("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", answer);
    }

    @Test
    void aRefusalDoesNotOvertakeAnAnswerFromAnotherThread() throws Exception {
        var errors = new CopyOnWriteArrayList<Throwable>();
        answerHeadsFromAnotherThread(HttpResponse.of(200), errors);
        assertEquals(Connection.EMPTY_OK, exchange(POST + Connection.CHUNKED + "bad chunk\r\n"));
        loops.close();
        assertEquals(
                List.of(HttpException.class),
                errors.stream().map(Object::getClass).toList());
    }

    @Test
    void aRequestThatIsWrittenBeforeTheConnectGetsNoWrongHost() throws Exception {
        answer((_, _) -> {});
        var write = new CompletableFuture<Future<Channel>>();
        new Bootstrap(loops)
                .pipeline(pipeline -> write.complete(
                        pipeline.addLast(HttpClientCodec.http1()).channel().writeWithFuture(HttpRequest.get("/"))))
                .connect("127.0.0.1", port)
                .await();
        Throwable refusal =
                assertThrows(CompletionException.class, write.get()::await).getCause();
        assertTrue(refusal.getMessage().contains("Host"), refusal::toString);
    }

    @Test
    void aConnectionWhoseSendFailedEndsEvenBehindManyWaitingRequests() throws Exception {
        var accepted = new CompletableFuture<Channel>();
        serve(pipeline -> pipeline.addLast(HttpServerCodec.builder()
                .idleTimeout(Duration.ofMillis(500))
                .build(exchange -> exchange.addLast(
                        ChannelHandler.onRead(
                                (ctx, _) -> ctx.write(HttpResponse.of(200).streamed())),
                        new ChannelHandler() {
                            @Override
                            public void channelReadComplete(ChannelHandlerContext ctx) {
                                if (ctx.isReadPaused()) {
                                    accepted.complete(ctx.channel());
                                }
                            }
                        }))));
        try (Socket socket = send(GET.repeat(3000))) {
            accepted.get();
            socket.setSoLinger(true, 0);
        }
        Channel channel = accepted.get();
        RawNetwork.awaitCondition(() -> {
            channel.write(allocator.copyOf(new byte[1]));
            return !channel.isOpen() || !channel.isWritable();
        });
        RawNetwork.awaitCondition(() -> !channel.isOpen());
    }

    /** The response is in the channel's inbox by the time that the codec goes on. */
    private void answerHeadsFromAnotherThread(HttpResponse response, List<Throwable> errors)
            throws InterruptedException {
        serve(pipeline -> pipeline.addLast(HttpServerCodec.builder()
                .streamIf(_ -> true)
                .build(exchange -> exchange.addLast(
                        ChannelHandler.onRead(
                                HttpRequest.class,
                                (ctx, _) -> Thread.ofPlatform()
                                        .start(() -> ctx.write(response))
                                        .join()),
                        new ChannelHandler() {
                            @Override
                            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                                errors.add(cause);
                            }
                        }))));
    }

    private void assertPipelineIsAnsweredInOrder() throws IOException {
        List<String> targets = IntStream.range(100, 400).mapToObj(i -> "/" + i).toList();
        assertEquals(
                targets.stream()
                        .map(target -> OK + "Content-Length: 4\r\n\r\n" + target)
                        .collect(Collectors.joining()),
                exchange(targets.stream()
                        .map(target -> GET.replace(" / ", " " + target + " "))
                        .collect(Collectors.joining())));
    }
}
