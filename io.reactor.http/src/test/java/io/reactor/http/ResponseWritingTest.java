package io.reactor.http;

import static io.reactor.http.Connection.CHUNKED;
import static io.reactor.http.Connection.EMPTY_OK;
import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.OK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.http.internal.HttpDate;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseWritingTest {
    private static final String HEAD = "HEAD / HTTP/1.1\r\nHost: h\r\n\r\n";
    private static final HttpEnd WITH_TRAILER = HttpEnd.of(HttpHeaders.create().add("T", "1"));

    private final Connection server = Connection.server();

    @AfterEach
    void close() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9, 10, 1024, 1025, 100_000})
    void aWholeBodyGetsItsTrueLength(int length) {
        String body = "b".repeat(length);
        String longHeader = "v".repeat(length % 7 * 1000);
        server.peerSends(GET + GET);
        server.write(HttpResponse.of(200)
                .header("Content-Length", "7")
                .header("Transfer-Encoding", "chunked")
                .header("A", longHeader)
                .body(body));
        server.write(HttpResponse.of(200)
                .header("A", longHeader)
                .body(server.bytes("xx" + body).skipBytes(2)));
        assertEquals(
                (OK + "A: " + longHeader + "\r\nContent-Length: " + length + "\r\n\r\n" + body).repeat(2),
                server.sent());
    }

    @Test
    void aResponseHasTheDateUnlessItBringsItsOwn() {
        server.peerSends(GET + GET);
        long before = Instant.now().getEpochSecond();
        server.write(HttpResponse.of(200));
        long date = HttpDate.parse(server.sentWithDates().replaceAll("(?s).*Date: (.*?)\r.*", "$1"))
                .getEpochSecond();
        assertTrue(date >= before && date <= Instant.now().getEpochSecond());
        server.write(HttpResponse.of(799).header("Date", "then"));
        assertEquals("HTTP/1.1 799 \r\nDate: then\r\nContent-Length: 0\r\n\r\n", server.sentWithDates());
    }

    @Test
    void aBodyOfUnknownLengthOrWithTrailersGoesInChunks() {
        server.peerSends(GET + GET);
        server.write(HttpResponse.of(200).streamed(), "one", "", "x".repeat(26), WITH_TRAILER);
        assertEquals(OK + CHUNKED + "3\r\none\r\n1a\r\n" + "x".repeat(26) + "\r\n0\r\nT: 1\r\n\r\n", server.sent());
        server.write(HttpResponse.of(200).body("one").trailers(WITH_TRAILER.trailers()));
        assertEquals(OK + CHUNKED + "3\r\none\r\n0\r\nT: 1\r\n\r\n", server.sent());
    }

    @Test
    void headGetsNoBodyAndThePipelinedGetHasItsOwn() {
        server.peerSends(HEAD + GET);
        for (int i = 0; i < 2; i++) {
            server.write(HttpResponse.of(103));
            server.write(HttpResponse.of(200).body("body"));
        }
        String head = "HTTP/1.1 103 Early Hints\r\n\r\n" + OK + "Content-Length: 4\r\n\r\n";
        assertEquals(head + head + "body", server.sent());
    }

    @Test
    void anEmptyAnswerToHeadKeepsTheLengthThatItDescribes() {
        server.peerSends(HEAD + HEAD);
        server.write(HttpResponse.of(200).header("Content-Length", "5000000000"));
        server.write(HttpResponse.of(200));
        assertEquals(OK + "Content-Length: 5000000000\r\n\r\n" + OK + "\r\n", server.sent());
    }

    @ParameterizedTest
    @CsvSource({"GET,204,204 No Content", "GET,304,304 Not Modified", "HEAD,200,200 OK"})
    void aResponseThatCannotHaveABodyDropsItsPieces(String method, int status, String line) {
        server.peerSends(GET.replace("GET", method) + GET);
        server.write(
                HttpResponse.of(status).header("Transfer-Encoding", "chunked").streamed());
        assertNull(server.refusalOf("dropped"));
        assertNull(server.refusalOf(WITH_TRAILER));
        server.write(HttpResponse.of(200));
        assertEquals("HTTP/1.1 " + line + "\r\n\r\n" + EMPTY_OK, server.sent());
    }

    @Test
    void writesOutOfTurnFailAndSendNothing() {
        assertInstanceOf(
                IllegalStateException.class,
                server.refusalOf(HttpResponse.of(200).body(server.bytes("x"))));
        server.peerSends(GET);
        assertInstanceOf(IllegalStateException.class, server.refusalOf("bytes"));
        assertInstanceOf(IllegalStateException.class, server.refusalOf(HttpEnd.of()));
        assertInstanceOf(IllegalStateException.class, server.refusalOf(HttpResponse.of(101)));
        assertInstanceOf(IllegalArgumentException.class, server.refusalOf(HttpRequest.get("/")));
        assertInstanceOf(
                IllegalArgumentException.class,
                server.refusalOf(
                        HttpResponse.of(200).header("Content-Length", "x").streamed()));
        assertEquals("", server.sent());
        server.write(HttpResponse.of(200).header("Content-Length", "1").streamed(), "x");
        assertInstanceOf(IllegalStateException.class, server.refusalOf(HttpResponse.of(200)));
        assertNull(server.refusalOf(HttpEnd.of()));
        assertInstanceOf(IllegalStateException.class, server.refusalOf(HttpResponse.of(200)));
        assertEquals(OK + "Content-Length: 1\r\n\r\nx", server.sent());
    }

    static Stream<Object> wrongContinuations() {
        return Stream.of("too long", HttpEnd.of());
    }

    @ParameterizedTest
    @MethodSource("wrongContinuations")
    void aBodyThatBreaksItsLengthCutsTheConnection(Object next) {
        server.peerSends(GET + GET);
        server.write(HttpResponse.of(200).header("Content-Length", "3").streamed(), "ab");
        assertTrue(server.refusalOf(next).getMessage().contains("Content-Length"));
        assertEquals(OK + "Content-Length: 3\r\n\r\nab", server.sent());
        assertEquals("<GET / HTTP/1.1>", server.delivered());
        assertFalse(server.channel.isOpen());
    }

    @Test
    void anOldClientGetsNoInterimResponseAndNoChunks() {
        server.peerSends("GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n".repeat(2));
        server.write(HttpResponse.of(103), HttpResponse.of(200));
        assertEquals(OK + "Content-Length: 0\r\nConnection: keep-alive\r\n\r\n", server.sent());
        server.write(HttpResponse.of(200).streamed(), "body", WITH_TRAILER);
        assertEquals(OK + "Connection: close\r\n\r\nbody", server.sent());
        assertTrue(server.embedded.isOutputEnded());
    }

    @Test
    void anUnfinishedBodyThatEndsWithTheConnectionIsAborted() {
        server.peerSends("GET / HTTP/1.0\r\n\r\n");
        server.write(HttpResponse.of(200).streamed(), "half");
        server.channel.close();
        assertFalse(server.embedded.isOutputEnded() || server.channel.isOpen());
    }

    @ParameterizedTest
    @CsvSource({"1.0,x,x", "1.1,close,keep-alive", "1.1,x,close"})
    void eitherSideEndsTheConnection(String version, String asked, String answered) {
        server.peerSends("GET / HTTP/" + version + "\r\nHost: h\r\nConnection: " + asked + "\r\n\r\n" + GET);
        server.write(HttpResponse.of(200).header("Connection", answered));
        String answer = server.sent();
        assertTrue(answer.contains("Connection: close\r\n") && !answer.contains("keep-alive"), answer);
        assertEquals("<GET / HTTP/" + version + ">", server.delivered());
        assertTrue(server.embedded.isOutputEnded());
    }
}
