package io.reactor.http;

import static io.reactor.http.Connection.CHUNKED;
import static io.reactor.http.Connection.EMPTY_OK;
import static io.reactor.http.Connection.OK;
import static io.reactor.http.Connection.plainClient;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientTest {
    private final Connection client = new Connection(plainClient().buildHttp1());

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void requestsGetAHostAndTheirFraming() {
        client.write(
                HttpRequest.get("http://user@name:81/p"),
                HttpRequest.of("POST", "/").header("Host", "h"),
                HttpRequest.of("PUT", "/")
                        .header("Host", "h")
                        .header("Transfer-Encoding", "chunked")
                        .body("abc"),
                HttpRequest.of("POST", "/").header("Host", "h").streamed(),
                "abc",
                HttpEnd.of(HttpHeaders.create().add("T", "1")),
                HttpRequest.of("CONNECT", "name:443"));
        assertEquals(
                "GET http://user@name:81/p HTTP/1.1\r\nHost: name:81\r\n\r\n"
                        + Connection.POST + "Content-Length: 0\r\n\r\n"
                        + "PUT / HTTP/1.1\r\nHost: h\r\nContent-Length: 3\r\n\r\nabc"
                        + Connection.POST + CHUNKED + "3\r\nabc\r\n0\r\nT: 1\r\n\r\n"
                        + "CONNECT name:443 HTTP/1.1\r\nHost: name:443\r\n\r\n",
                client.sent());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everySplitGivesTheSameResponses(boolean streams) {
        String hinted = "HTTP/1.1 103 Early Hints\r\n\r\n" + OK + "Content-Length: 4\r\n\r\n";
        String traffic =
                hinted + hinted + "body" + "HTTP/1.1 204\r\n" + CHUNKED + "HTTP/1.1 304 \r\nContent-Length: 9\r\n\r\n"
                        + OK + CHUNKED + "2\r\nab\r\n0\r\nT: 1\r\n\r\n" + "HTTP/1.0 200 Fine\r\n\r\nuntil the end";
        String bodiless = "<HTTP/1.1 204 No Content><HTTP/1.1 304 Not Modified>";
        String expected = streams
                ? "<HTTP/1.1 200 OK><HTTP/1.1 200 OK ...>body<end>" + bodiless
                        + "<HTTP/1.1 200 OK ...>ab<end T=1><HTTP/1.0 200 OK ...>until the end<end>"
                : "<HTTP/1.1 200 OK><HTTP/1.1 200 OK>body" + bodiless
                        + "<HTTP/1.1 200 OK T=1>ab<HTTP/1.0 200 OK>until the end";
        for (List<String> pieces : RequestParsingTest.splitsOf(traffic)) {
            try (var pipelining =
                    new Connection(plainClient().streamIf(_ -> streams).buildHttp1())) {
                pipelining.write(HttpRequest.of("HEAD", "/"));
                IntStream.range(0, 5).forEach(_ -> pipelining.write(HttpRequest.get("/")));
                pieces.forEach(pipelining::peerSends);
                pipelining.embedded.endInput();
                assertEquals(expected, pipelining.delivered(), pieces::toString);
                assertFalse(pipelining.channel.isOpen());
            }
        }
    }

    @Test
    void interimResponsesComeOnlyToThoseWhoAsk() {
        String interim = "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n";
        client.write(
                HttpRequest.of("POST", "/").header("Expect", "100-continue").streamed());
        client.peerSends(interim);
        assertEquals("<HTTP/1.1 100 Continue>", client.delivered());
        try (var relay = new Connection(plainClient().interimResponses(true).buildHttp1())) {
            relay.write(HttpRequest.get("/"));
            relay.peerSends(interim);
            assertEquals("<HTTP/1.1 103 Early Hints><HTTP/1.1 100 Continue>", relay.delivered());
        }
    }

    @Test
    void foldedLinesAreJoined() {
        client.write(HttpRequest.get("/"));
        client.peerSends(OK + "A: one\r\n\ttwo \r\n \r\nContent-Length:\r\n 0\r\n\r\n");
        HttpHeaders headers = client.embedded.readInbound(HttpResponse.class).headers();
        assertEquals("one  \ttwo", headers.get("A"));
        assertEquals("A: one  \ttwo    \r\nContent-Length:   0\r\n", headers.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                OK,
                "HTTP/1.1 20 OK\r\n\r\n",
                "HTTP/1.1 2000\r\n\r\n",
                "HTTP/1.1 099 x\r\n\r\n",
                "HTTP/2.0 200 OK\r\n\r\n",
                "SSH-2.0-x\r\n",
                Connection.GET,
                "HTTP/1.1 101 Switching Protocols\r\n\r\n",
                OK + " A: b\r\n\r\n",
                OK + "Content-Length: 10\r\n\r\n12345",
                OK + CHUNKED + "1\r\na\r\n",
                OK + "Content-Length: 5\r\n" + CHUNKED + "0\r\n\r\n",
                OK + "Transfer-Encoding: gzip\r\n\r\n",
                OK + "Content-Length: 16777217\r\n\r\n"
            })
    void aBadOrMissingResponseIsAnError(String response) {
        client.write(HttpRequest.get("/"));
        client.peerSends(response);
        client.embedded.endInput();
        client.assertFailed(502);
        assertEquals("", client.delivered());
    }

    @ParameterizedTest
    @ValueSource(strings = {EMPTY_OK, "HTTP/1.1 2"})
    void bytesThatAnswerNoRequestEndTheConnection(String unasked) {
        client.peerSends(unasked);
        client.assertFailed(502);
    }

    @ParameterizedTest
    @ValueSource(strings = {EMPTY_OK + EMPTY_OK, OK + "Connection: close\r\nContent-Length: 0\r\n\r\n"})
    void noRequestFollowsALastResponseOrOneWithBytesBehindIt(String traffic) {
        var writes = new ArrayList<Future<Channel>>();
        client.channel
                .pipeline()
                .addLast(ChannelHandler.onRead((ctx, _) -> writes.add(ctx.writeWithFuture(HttpRequest.get("/")))));
        client.write(HttpRequest.get("/"));
        client.peerSends(traffic);
        assertEquals(1, writes.size());
        assertInstanceOf(IllegalStateException.class, writes.getFirst().cause());
        assertFalse(client.channel.isOpen());
    }

    @Test
    void pipelinedRequestsThatAServerDropsAreReported() {
        client.write(HttpRequest.get("/"), HttpRequest.get("/"));
        client.peerSends(OK + "Connection: close\r\nContent-Length: 1\r\n\r\na");
        assertEquals("<HTTP/1.1 200 OK>a", client.delivered());
        client.assertFailed(502);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", OK + "Content-Length: 2\r\n\r\na"})
    void theServersTimeRunsOnlyOnceTheRequestIsOut(String beginning) {
        client.pass(1000);
        client.write(HttpRequest.of("POST", "/").streamed());
        client.pass(1000);
        client.write(HttpEnd.of());
        client.peerSends(beginning);
        client.pass(59);
        assertTrue(client.channel.isOpen());
        client.pass(1);
        client.assertFailed(504);
    }

    @Test
    void drainWaitsForWhatIsOutstanding() {
        client.write(HttpRequest.get("/"));
        client.drain();
        client.peerSends(EMPTY_OK);
        assertEquals("<HTTP/1.1 200 OK>", client.delivered());
        assertFalse(client.channel.isOpen());
    }

    @Test
    void interimResponsesDoNotPutTheTimeoutOff() {
        client.write(HttpRequest.get("/"));
        client.pass(59);
        client.peerSends("HTTP/1.1 103 Early Hints\r\n\r\n");
        client.pass(1);
        client.assertFailed(504);
    }
}
