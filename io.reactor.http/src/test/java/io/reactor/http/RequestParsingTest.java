package io.reactor.http;

import static io.reactor.http.Connection.CHUNKED;
import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.POST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Limits;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestParsingTest {
    private static final String TRAFFIC = "\r\nGET /a?b HTTP/1.1\r\nHost: h\r\nEmpty:\r\n\r\n"
            + POST + "content-length: 005\r\n\r\nhello\r\n"
            + "M-SEARCH /c HTTP/1.1\r\nHost:h\r\nTransfer-Encoding: Chunked\r\n\r\n"
            + "3;a ; b = c;q=\"x\\\";\\\\\"\r\none\r\n00A\r\n\r\n0\r\n\r\ntwo\r\n0;last\r\nT: 1\r\nContent-Length: 9\r\nU: 2\r\n\r\n"
            + "OPTIONS * HTTP/1.0\r\n\r\n";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everySplitGivesTheSameRequests(boolean streams) {
        String expected = streams
                ? "<GET /a?b HTTP/1.1><POST / HTTP/1.1 ...>hello<end><M-SEARCH /c HTTP/1.1 ...>one\r\n0\r\n\r\ntwo<end T=1 U=2><OPTIONS * HTTP/1.0>"
                : "<GET /a?b HTTP/1.1><POST / HTTP/1.1>hello<M-SEARCH /c HTTP/1.1 T=1 U=2>one\r\n0\r\n\r\ntwo<OPTIONS * HTTP/1.0>";
        for (List<String> pieces : splitsOf(TRAFFIC)) {
            try (var server =
                    Connection.server(HttpServerCodec.builder().streamIf(_ -> streams), answeringAndPassingOn())) {
                pieces.forEach(server::peerSends);
                assertEquals(expected, server.delivered(), pieces::toString);
            }
        }
    }

    @Test
    void aReaderThatTakesOneMessageAtATimeGetsJustThat() {
        try (var server = Connection.streamingServer()) {
            ReadPause pause = server.channel.pauseReads();
            server.peerSends(POST + "Content-Length: 2\r\n\r\nab");
            server.embedded.endInput();
            for (String expected : List.of("<POST / HTTP/1.1 ...>", "ab", "<end>")) {
                assertEquals("", server.delivered());
                pause.readOne();
                assertEquals(expected, server.delivered());
            }
        }
    }

    static Stream<Arguments> badRequests() {
        Stream<String> lines = Stream.of(
                "GET /",
                "GET  / HTTP/1.1",
                "GET /  HTTP/1.1",
                "GET / HTTP/1.1 ",
                " GET / HTTP/1.1",
                "GET\t/ HTTP/1.1",
                "GET /a b HTTP/1.1",
                "GET /\0 HTTP/1.1",
                "GET /\r HTTP/1.1",
                "GET /é HTTP/1.1",
                "GET / http/1.1",
                "GET / HTTP/1.10",
                "GET / HTTP/1.x",
                "GET / RTSP/1.0",
                "G(T / HTTP/1.1",
                "GET a HTTP/1.1",
                "GET * HTTP/1.1",
                "GET http:///a HTTP/1.1",
                "GET http://u@h/ HTTP/1.1",
                "CONNECT / HTTP/1.1",
                "CONNECT h HTTP/1.1",
                "CONNECT h: HTTP/1.1",
                "HTTP/1.1 200 OK");
        Stream<String> fields = Stream.of(
                "Host: h",
                "A : b",
                " A: b",
                "A: b\r\n c",
                "A",
                ": b",
                "A: b\nB: c",
                "A: b\rB: c",
                "A: \0",
                "\rA: b",
                "Content-Length: 1\r\nContent-Length: 2",
                "Content-Length: 1\r\nContent-Length: 1",
                "Content-Length: 1, 1",
                "Content-Length: +1",
                "Content-Length: -1",
                "Content-Length: 0x1",
                "Content-Length:",
                "Content-Length: 1 1",
                "Content-Length: 18446744073709551617",
                "Content-Length: 0\r\nTransfer-Encoding: chunked",
                "Transfer-Encoding: chunked\r\nContent-Length: 5",
                "Transfer-Encoding: chunked, gzip",
                "Transfer-Encoding: chunked\r\nTransfer-Encoding: identity",
                "Transfer-Encoding: chunked, chunked",
                "Transfer-Encoding: xchunked",
                "Transfer-Encoding: \"chunked\"",
                "Transfer-Encoding: chunked;a=b",
                "Transfer-Encoding:");
        Stream<String> chunks = Stream.of(
                "\r\n",
                "g\r\n",
                "-1\r\n",
                " 1\r\na\r\n",
                "1 \r\na\r\n",
                "0x1\r\na\r\n",
                "1\na\r\n",
                "1\ra\r\n",
                "1\r\na\n",
                "1\r\nab\r\n",
                "1\r\na\rx",
                "10000000000000001\r\na\r\n",
                "8000000000000000\r\n",
                "1;\r\na\r\n",
                "1;a=\r\na\r\n",
                "1;a\nb\r\na\r\n",
                "1;a=b\rc\r\na\r\n",
                "1;a=\"\n\"\r\na\r\n",
                "1;a=\"\r\n\"\r\na\r\n",
                "1;a=\"\\\n\"\r\na\r\n",
                "1;a=\"b\"c\r\na\r\n",
                "0\r\nT : 1\r\n\r\n",
                "0\r\n\n");
        Stream<String> others = Stream.of(
                "GET / HTTP/1.1\r\n\r\n",
                "GET http://h/ HTTP/1.1\r\n\r\n",
                "GET / HTTP/1.1\r\nHost: a/b\r\n\r\n",
                "GET / HTTP/1.1\nHost: h\n\n",
                "POST / HTTP/1.0\r\n" + CHUNKED + "0\r\n\r\n",
                "CONNECT h:1 HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\nx");
        Stream<Arguments> malformed = Stream.of(
                        lines.map(line -> line + "\r\nHost: h\r\n\r\n"),
                        fields.map(field -> POST + field + "\r\n\r\n0\r\n\r\n"),
                        chunks.map(chunk -> POST + CHUNKED + chunk + "0\r\n\r\n"),
                        others)
                .flatMap(requests -> requests.map(request -> arguments(400, request)));
        return Stream.concat(
                malformed,
                Stream.of(
                        arguments(505, "PRI * HTTP/2.0\r\n\r\n"),
                        arguments(501, POST + "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n"),
                        arguments(417, POST + "Expect: more\r\n\r\n"),
                        arguments(413, POST + "Content-Length: 16777217\r\n\r\n")));
    }

    @ParameterizedTest
    @MethodSource("badRequests")
    void aBadRequestIsRefusedAndNothingAfterItIsRead(int status, String request) {
        for (List<String> pieces : List.of(List.of(request + GET), List.of((request + GET).split("")))) {
            try (var server = Connection.server()) {
                pieces.forEach(server::peerSends);
                server.assertRefused(status);
                assertEquals("", server.delivered());
            }
        }
    }

    @Test
    void defaultLimitsAreExact() {
        assertLimit(414, extra -> "GET /" + "a".repeat(8192 - 14 + extra) + " HTTP/1.1\r\nHost: h\r\n\r\n");
        assertLimit(431, extra -> POST + "A: " + "a".repeat(32768 - POST.length() - 7 + extra) + "\r\n\r\n");
        assertLimit(431, extra -> POST + "A: a\r\n".repeat(127 + extra) + "\r\n");
        assertLimit(431, extra -> POST + CHUNKED + "0\r\n" + "A: a\r\n".repeat(128 + extra) + "\r\n");
        assertLimit(400, extra -> POST + CHUNKED + "0;" + "e".repeat(8190 + extra) + "\r\n\r\n");
        assertLimit(
                413,
                extra -> POST + CHUNKED + "1000000\r\n" + "b".repeat(1 << 24) + "\r\n" + "1\r\nb\r\n".repeat(extra)
                        + "0\r\n\r\n");
    }

    @Test
    void anEndlessLineIsRefusedWithoutWaitingForItsEnd() {
        try (var server = Connection.server()) {
            IntStream.range(0, 83).forEach(_ -> server.peerSends("A".repeat(100)));
            server.assertRefused(414);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 10\r\n\r\n12345",
                CHUNKED + "5\r\n12345\r\n",
                CHUNKED + "5\r\n12345\r\n0\r\nT: 1\r\n"
            })
    void aTruncatedBodyIsAnErrorAndNeverEnds(String rest) {
        for (boolean streams : new boolean[] {false, true}) {
            try (var server = streams ? Connection.streamingServer() : Connection.server()) {
                server.peerSends(POST + rest);
                server.embedded.endInput();
                assertEquals(streams ? "<POST / HTTP/1.1 ...>12345" : "", server.delivered());
                server.assertRefused(400);
            }
        }
    }

    @Test
    void aTruncatedHeadIsAnErrorButAStrayLineEndIsNot() {
        try (var cut = Connection.server();
                var whole = Connection.server()) {
            cut.peerSends(POST);
            cut.embedded.endInput();
            cut.assertRefused(400);
            whole.peerSends("\r\n");
            whole.embedded.endInput();
            assertEquals("", whole.sent());
            assertFalse(whole.channel.isOpen());
        }
    }

    @Test
    void theHostInATargetOverridesTheHeader() {
        try (var server = Connection.server()) {
            server.peerSends("GET http://real:81/p HTTP/1.1\r\nHost: other\r\n\r\n");
            assertEquals(
                    List.of("real:81"),
                    server.embedded.readInbound(HttpRequest.class).headers().getAll("Host"));
        }
    }

    @Test
    void damagedTrafficGivesTheSameOutcomeWholeAndInPieces() {
        var random = new Random(6);
        for (int round = 0; round < 400; round++) {
            var damaged = new StringBuilder(TRAFFIC);
            damaged.setCharAt(random.nextInt(damaged.length()), "\r\n :;\"\0a9é".charAt(random.nextInt(10)));
            int cut = random.nextInt(damaged.length());
            assertEquals(
                    outcome(damaged.toString()),
                    outcome(damaged.substring(0, cut), damaged.substring(cut)),
                    damaged::toString);
        }
    }

    @Test
    void theParserServesAnotherProtocolInBothDirections() throws HttpException {
        var parser = new HeadParser("RTSP", Limits.DEFAULT, false);
        try (Buffer in = Buffer.wrap(
                "RTSP/1.0 454 Session Not Found\r\nCSeq: 1\r\n\r\nPLAY rtsp://h/t RTSP/1.0\r\n\r\n$".getBytes(UTF_8))) {
            Fields response = parser.readHead(in);
            assertEquals(
                    "454 Session Not Found 1",
                    parser.status() + " " + parser.reason(response) + " " + response.get("cseq"));
            assertTrue(parser.readHead(in).isEmpty());
            assertFalse(parser.isResponse() || parser.hasBegun());
            assertEquals(
                    "PLAY rtsp://h/t 10 $",
                    parser.method() + " " + parser.target() + " " + parser.version() + " " + in.toString(UTF_8));
        }
    }

    /** Returns the text cut in two at each place, and cut into single characters. */
    static List<List<String>> splitsOf(String text) {
        return Stream.concat(
                        IntStream.range(0, text.length())
                                .mapToObj(cut -> List.of(text.substring(0, cut), text.substring(cut))),
                        Stream.of(List.of(text.split(""))))
                .toList();
    }

    private static String outcome(String... pieces) {
        try (var server = Connection.server(answeringAndPassingOn())) {
            Stream.of(pieces).forEach(server::peerSends);
            server.embedded.endInput();
            server.errors.removeIf(HttpException.class::isInstance);
            return server.delivered() + server.sent();
        }
    }

    private static void assertLimit(int status, IntFunction<String> request) {
        try (var within = Connection.server(Connection.answeringWithTarget());
                var over = Connection.server()) {
            within.peerSends(request.apply(0));
            assertTrue(within.sent().startsWith(Connection.OK));
            over.peerSends(request.apply(1));
            over.assertRefused(status);
        }
    }

    private static ChannelHandler answeringAndPassingOn() {
        return ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
            ctx.fireChannelRead(request);
            ctx.write(HttpResponse.of(204));
        });
    }
}
