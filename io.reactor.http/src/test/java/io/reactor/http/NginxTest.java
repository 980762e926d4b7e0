package io.reactor.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.TypedHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our client against nginx. */
class NginxTest extends Network {
    private static final String TEXT =
            IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(Collectors.joining(" "));

    private final BlockingQueue<Object> read = new LinkedBlockingQueue<>();
    private Path directory;
    private Nginx nginx;
    private Channel channel;

    @BeforeEach
    void startNginx(@TempDir Path temporary) throws Exception {
        directory = temporary;
        Files.writeString(directory.resolve("text"), TEXT);
        nginx = new Nginx(directory, """
                keepalive_requests 8;
                location /host { add_trailer Host-Seen $http_host; return 200 ok; }
                location /drop { return 444; }
                """);
        var collector = new TypedHandler<>(HttpResponse.class) {
            @Override
            protected void messageReceived(ChannelHandlerContext ctx, HttpResponse response) {
                read.add(response.body(response.body().toByteArray()).keep());
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                read.add(cause);
            }
        };
        channel = new Bootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(HttpClientCodec.http1(), collector))
                .connect(nginx.address)
                .await();
    }

    @AfterEach
    void stopNginx() throws InterruptedException {
        if (nginx != null) {
            nginx.stop();
        }
    }

    @Test
    void pipelinedRequestsOfEveryKindAreAnsweredUntilTheServerHasHadEnough() throws Exception {
        List.of(
                        HttpRequest.of("HEAD", "/text"),
                        HttpRequest.get("/text"),
                        HttpRequest.get("/text").header("Accept-Encoding", "identity"),
                        HttpRequest.get("/text").header("Accept-Encoding", "gzip"),
                        HttpRequest.get("/text").header("Range", "bytes=2-6"),
                        HttpRequest.get("/text").header("If-None-Match", "*"),
                        HttpRequest.get("/host"),
                        HttpRequest.get("/missing"))
                .forEach(channel::write);
        assertEquals("", next(200).bodyText());
        assertEquals(TEXT, next(200).bodyText());
        assertEquals(TEXT, next(200).bodyText());
        try (var encoded = new GZIPInputStream(next(200).body().asInputStream())) {
            assertEquals(TEXT, new String(encoded.readAllBytes(), UTF_8));
        }
        assertEquals("1 2 3", next(206).bodyText());
        assertEquals("", next(304).bodyText());
        assertEquals("localhost", next(200).trailers().get("Host-Seen"));
        assertEquals("close", next(404).headers().get("Connection"));
        channel.closeFuture().await();
        assertEquals(List.of(), List.copyOf(read));
    }

    @Test
    void uploadsArriveWholeInChunksAndAsAFile() throws Exception {
        channel.write(HttpRequest.of("PUT", "/whole").body(TEXT));
        next(201);
        for (String name : List.of("chunks", "file")) {
            HttpRequest request = HttpRequest.of("PUT", "/" + name)
                    .header("Expect", "100-continue")
                    .streamed();
            channel.write(name.equals("file") ? request.header("Content-Length", "" + TEXT.length()) : request);
            next(100);
            channel.write(Transfer.of(directory.resolve("text")));
            channel.write(HttpEnd.of());
            next(201);
        }
        for (String name : List.of("whole", "chunks", "file")) {
            assertEquals(TEXT, Files.readString(directory.resolve(name)), name);
        }
    }

    @Test
    void aRefusalComesInPlaceOfContinue() throws Exception {
        channel.write(HttpRequest.of("PUT", "/large")
                .header("Expect", "100-continue")
                .header("Content-Length", "3000000")
                .streamed());
        next(413);
        channel.closeFuture().await();
    }

    @Test
    void aDroppedRequestIsAnError() throws Exception {
        channel.write(HttpRequest.get("/drop"));
        assertEquals(502, assertInstanceOf(HttpException.class, read.take()).status());
    }

    private HttpResponse next(int status) throws InterruptedException {
        HttpResponse response = assertInstanceOf(HttpResponse.class, read.take());
        assertEquals(status, response.status());
        return response;
    }
}
