package io.reactor.http;

import static io.reactor.http.Connection.OK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.ExpansionLimitException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentCodingTest {
    private static final String TEXT = "Some text that repeats. ".repeat(100);

    private final Connection server =
            Connection.server(HttpServerCodec.builder().compression(true));

    @AfterEach
    void close() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gzip, deflate, br|gzip", "Deflate|deflate", "gzip;q=0.5, deflate; q=0.6|deflate", "*|gzip",
                        "*, gzip;q=0|deflate",
                "gzip;q=0.000|", "br|", "''|", "gzip;q=0.1, identity|", "gzip;q=x|"
            })
    void theServerPicksWhatTheClientPrefers(String accepted, String coding) throws IOException {
        HttpResponse response =
                relay("GET", accepted, HttpResponse.text(200, TEXT).header("ETag", "\"a\""));
        try (response;
                InputStream body = response.body().asInputStream()) {
            assertEquals(coding, response.headers().get("Content-Encoding"));
            assertEquals("Accept-Encoding", response.headers().get("Vary"));
            assertEquals(
                    coding == null ? "\"a\"" : "W/\"a\"", response.headers().get("ETag"));
            InputStream plain = coding == null
                    ? body
                    : coding.equals("gzip") ? new GZIPInputStream(body) : new InflaterInputStream(body);
            assertEquals(TEXT, new String(plain.readAllBytes(), UTF_8));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Content-Type,image/png",
        "Content-Encoding,br",
        "Cache-Control,no-transform",
        "Accept-Ranges,bytes",
        "Content-Range,bytes 0-1/9"
    })
    void someResponsesAreLeftAlone(String name, String value) {
        try (HttpResponse response =
                relay("GET", "gzip", HttpResponse.text(200, TEXT).header(name, value))) {
            assertEquals(TEXT, response.bodyText());
        }
    }

    @Test
    void headDescribesTheCompressedBodyAndAShortOneStaysPlain() {
        try (HttpResponse get = relay("GET", "gzip", HttpResponse.text(200, TEXT));
                HttpResponse head = relay("HEAD", "gzip", HttpResponse.text(200, TEXT));
                HttpResponse brief = relay("GET", "gzip", HttpResponse.text(200, "brief"))) {
            assertEquals(get.headers().toString(), head.headers().toString());
            assertEquals("brief", brief.bodyText());
        }
    }

    @Test
    void eachStreamedPieceCanBeDecodedAsItArrives() {
        try (var client =
                new Connection(HttpClientCodec.builder().streamIf(_ -> true).buildHttp1())) {
            client.write(HttpRequest.get("/"));
            server.peerSends(client.sent());
            server.write(
                    HttpResponse.text(200, "").header("Content-Length", "2405").streamed(), "first");
            String beginning = server.sent();
            assertTrue(beginning.contains("Content-Encoding: gzip\r\n"));
            client.peerSends(beginning);
            assertEquals("<HTTP/1.1 200 OK ...>first", client.delivered());
            assertNull(server.refusalOf(TEXT));
            server.write(HttpEnd.of());
            client.peerSends(server.sent());
            assertEquals(TEXT + "<end>", client.delivered());
        }
    }

    @Test
    void theClientDecodesAtEverySplitAndCorrectsTheHeaders() throws IOException {
        for (List<String> pieces : RequestParsingTest.splitsOf(gzipResponse(TEXT.getBytes(UTF_8), 0))) {
            try (var client = new Connection(HttpClientCodec.http1())) {
                client.write(HttpRequest.get("/"));
                pieces.forEach(client::peerSends);
                try (HttpResponse response = client.embedded.readInbound(HttpResponse.class)) {
                    assertEquals(TEXT, response.bodyText());
                    assertEquals("Content-Length: 2400\r\n", response.headers().toString());
                }
            }
        }
    }

    @Test
    void aCutStreamAndABombAreErrors() throws IOException {
        for (String response :
                List.of(gzipResponse(TEXT.getBytes(UTF_8), 1), gzipResponse(new byte[(16 << 20) + 1], 0))) {
            try (var client = new Connection(HttpClientCodec.http1())) {
                client.write(HttpRequest.get("/"));
                client.peerSends(response);
                client.assertFailed(502);
                assertEquals("", client.delivered());
            }
        }
    }

    @Test
    void aPauseHoldsTheInflaterAndTheExpansionLimitStopsIt() throws IOException {
        var codec = HttpClientCodec.builder().streamIf(_ -> true).expansionLimit(new ExpansionLimit(1 << 20, 0));
        try (var client = new Connection(codec.buildHttp1())) {
            ReadPause pause = client.channel.pauseReads();
            client.write(HttpRequest.get("/"));
            client.peerSends(gzipResponse(new byte[4 << 20], 0));
            for (int i = 0; i < 5; i++) {
                pause.readOne();
                int length = client.delivered().length();
                assertTrue(length > 0 && length < 80_000, "delivered " + length);
            }
            pause.resume();
            assertTrue(client.delivered().length() < 1 << 20);
            assertInstanceOf(
                    ExpansionLimitException.class, client.assertFailed(502).getCause());
        }
    }

    @ParameterizedTest
    @CsvSource({"1,4000000", "20,200000"})
    void longInflationLetsTheLoopDoOtherWork(int responses, int length) throws IOException {
        var inflatedBytes = new AtomicLong();
        var beforeOtherWork = new AtomicLong();
        var counting = ChannelHandler.onRead(Buffer.class, (ctx, piece) -> {
            if (inflatedBytes.getAndAdd(piece.readableBytes()) == 0) {
                ctx.eventLoop().execute(() -> beforeOtherWork.set(inflatedBytes.get()));
            }
        });
        try (var client =
                new Connection(HttpClientCodec.builder().streamIf(_ -> true).buildHttp1(), counting)) {
            IntStream.range(0, responses).forEach(_ -> client.write(HttpRequest.get("/")));
            client.peerSends(gzipResponse(new byte[length], 0).repeat(responses));
            assertEquals("<HTTP/1.1 200 OK ...><end>".repeat(responses), client.delivered());
            assertEquals(4_000_000, inflatedBytes.get());
            assertTrue(beforeOtherWork.get() < 1 << 20, beforeOtherWork::toString);
        }
    }

    /** Returns the response as a client that chose its own codings reads it. */
    private HttpResponse relay(String method, String accepted, HttpResponse response) {
        try (var client = new Connection(HttpClientCodec.http1())) {
            client.write(HttpRequest.of(method, "/").header("Accept-Encoding", accepted));
            server.peerSends(client.sent());
            server.write(response);
            client.peerSends(server.sent());
            HttpResponse read = client.embedded.readInbound(HttpResponse.class);
            return read.body(read.body().toByteArray());
        }
    }

    private static String gzipResponse(byte[] plain, int bytesCut) throws IOException {
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed)) {
            gzip.write(plain);
        }
        String body = compressed.toString(ISO_8859_1).substring(0, compressed.size() - bytesCut);
        return OK + "Content-Encoding: gzip\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }
}
