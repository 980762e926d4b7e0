package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealClientsTest extends Network {
    private static final byte[] LARGE = randomBytes(3 << 20);

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void theJdkClientGetsItsBodiesBackOnOneConnection(boolean streams, boolean expectsContinue) throws Exception {
        var connections = new AtomicInteger();
        serve(pipeline -> {
            connections.incrementAndGet();
            pipeline.addLast(
                    HttpServerCodec.builder().streamIf(_ -> streams).build(exchange -> exchange.addLast(echo())));
        });
        // This client reads nothing until it has sent everything, so a streamed echo must fit in the sockets.
        byte[] body = streams ? randomBytes(40_000) : LARGE;
        try (var client = HttpClient.newHttpClient()) {
            for (var publisher : List.of(
                    BodyPublishers.ofByteArray(body),
                    BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))) {
                var request = java.net.http.HttpRequest.newBuilder(URI.create(url("/")))
                        .expectContinue(expectsContinue)
                        .POST(publisher)
                        .build();
                assertArrayEquals(
                        body, client.send(request, BodyHandlers.ofByteArray()).body());
            }
        }
        assertEquals(1, connections.get());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--http1.1",
                "--http1.0",
                "--compressed",
                "-HTransfer-Encoding: chunked",
                "-HAccept-Encoding: identity"
            })
    void curlGetsALargeUploadStreamedBack(String option, @TempDir Path directory) throws Exception {
        serve(pipeline -> pipeline.addLast(HttpServerCodec.builder()
                .streamIf(_ -> true)
                .compression(true)
                .build(exchange -> exchange.addLast(echo()))));
        Path upload = Files.write(directory.resolve("upload"), LARGE);
        assertArrayEquals(
                LARGE, curl(option, "--data-binary", "@" + upload, url("/")).getBytes(ISO_8859_1));
    }

    @Test
    void curlsFormQueryAndCookiesAreUnderstood() throws Exception {
        answer((ctx, request) -> {
            String seen = request.query().get("q") + request.form().get("f") + request.cookies();
            ctx.write(HttpResponse.text(200, seen)
                    .cookie(Cookie.of("id", "7").path("/").httpOnly()));
        });
        assertEquals(
                "a b&=+{}c&=+{id=7}", curl("--cookie", "", "--data-urlencode", "f=&=+", url("/?q=a+b"), url("/?q=c")));
    }

    @Test
    void wrkSeesNoErrors() throws Exception {
        var answered = new AtomicLong();
        answer((ctx, _) -> {
            answered.incrementAndGet();
            ctx.write(HttpResponse.text(200, "Hello"));
        });
        String report = run("wrk", "-t1", "-c8", "-d1s", "--timeout", "30s", url("/"));
        long counted = Long.parseLong(report.replaceAll("(?s).*?(\\d+) requests in.*", "$1"));
        assertFalse(report.contains("Socket errors") || report.contains("Non-2xx"), report);
        assertTrue(
                counted > 0 && counted <= answered.get() && answered.get() <= counted + 8,
                answered + " answered: " + report);
    }

    private static String curl(String... arguments) throws IOException, InterruptedException {
        return run(Stream.concat(
                        Stream.of("curl", "-q", "-sS", "--noproxy", "*", "--max-time", "30"), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
