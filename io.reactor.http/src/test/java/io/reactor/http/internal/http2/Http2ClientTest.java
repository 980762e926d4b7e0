package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.*;
import static io.reactor.http.internal.http2.Frames.*;
import static io.reactor.http.internal.http2.Http2Peer.ints;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ReadPause;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.StreamResetException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http2ClientTest {
    private static final String SENT = " :method=GET :scheme=http :path=/ :authority=h END";

    private final Http2Peer peer = Http2Peer.ofClient(HttpClientCodec.builder(), MAX_CONCURRENT_STREAMS, 2);

    @AfterEach
    void checkLeaks() {
        peer.close();
    }

    @Test
    void streamsWaitForTheServersLimit() {
        peer.request(get());
        peer.request(get());
        peer.request(get()).cancel(false);
        Future<Channel> last = peer.request(get());
        peer.expect("HEADERS 1" + SENT, "HEADERS 3" + SENT);
        assertFalse(last.isDone());
        peer.headers(3, ":status=204", true);
        peer.expect("HEADERS 5" + SENT);
        assertEquals(3, peer.streams.size());
    }

    @Test
    void streamsAreNumberedInTheOrderOfTheirHeads() {
        peer.request();
        peer.request(get());
        stream(0).writeAll(get().target("https://h/a?b"));
        peer.expect("HEADERS 1" + SENT, "HEADERS 3 :method=GET :scheme=https :path=/a?b :authority=h END");
        peer.headers(3, ":status=404", true);
        assertEquals(List.of("HTTP/2 404 Not Found"), stream(0).events);
    }

    @Test
    void goAwayTellsWhichRequestsWereNeverProcessed() {
        peer.request(get());
        peer.request(get());
        Future<Channel> waiting = peer.request(get());
        peer.frame(GOAWAY, 0, 0, ints(1, NO_ERROR));
        assertTrue(neverProcessed(stream(1).error));
        assertTrue(neverProcessed(waiting.cause()));
        assertTrue(neverProcessed(peer.request(get()).cause()));
        peer.headers(1, ":status=200", true);
        assertEquals(List.of("HTTP/2 200 OK"), stream(0).events);
        assertFalse(peer.connection.isOpen());
    }

    @Test
    void theErrorThatAServerGoesAwayWithIsNamed() {
        peer.request(get());
        peer.frame(GOAWAY, 0, 0, ints(1, ENHANCE_YOUR_CALM));
        peer.embedded.endInput();
        var reset = assertInstanceOf(StreamResetException.class, stream(0).error);
        assertTrue(reset.getMessage().contains("ENHANCE_YOUR_CALM"), reset.getMessage());
        assertFalse(reset.wasNeverProcessed());
    }

    @Test
    void requestsDoNotWaitForEverOnAServerThatAllowsNoStream() {
        peer.settings(MAX_CONCURRENT_STREAMS, 0);
        Future<Channel> waiting = peer.request(get());
        peer.pass(59);
        assertFalse(waiting.isDone());
        peer.pass(62);
        assertTrue(neverProcessed(waiting.cause()));
    }

    @Test
    void aRequestThatOutlastsItsResponseFailsWithTheConnection() {
        peer.request(get().streamed());
        peer.headers(1, ":status=200", true);
        peer.embedded.endInput();
        assertFalse(neverProcessed(stream(0).error));
        assertTrue(stream(0).channel.closeFuture().isDone());
    }

    @Test
    void onlyARefusalOrAnUnsentRequestCountsAsNeverProcessed() {
        peer.request(get());
        peer.reset(1, REFUSED_STREAM);
        peer.request(get());
        peer.reset(3, INTERNAL_ERROR);
        peer.request(get());
        peer.headers(5, ":status=200", false);
        peer.reset(5, REFUSED_STREAM);
        peer.request(get());
        peer.request();
        peer.embedded.endInput();
        assertEquals(
                List.of(true, false, false, false, true),
                peer.streams.stream().map(each -> neverProcessed(each.error)).toList());
    }

    @Test
    void aWholeResponseSurvivesAResetAndTheConnectionDuringAPause() {
        peer.request(HttpRequest.of("POST", "/").streamed());
        ReadPause pause = stream(0).channel.pauseReads();
        peer.headers(1, ":status=413", false);
        peer.data(1, 5, true);
        peer.reset(1, NO_ERROR);
        peer.embedded.endInput();
        pause.resume();
        peer.embedded.runPendingTasks();
        assertEquals(5, stream(0).bodyBytes);
        assertTrue(stream(0).channel.closeFuture().isDone());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a=b",
                ":status=20",
                ":status=2x0",
                ":status=101",
                ":status=103",
                ":status=200 :path=/",
                ":status=200 content-length=1"
            })
    void aMalformedResponseFailsOnlyItsStream(String fields) {
        peer.request(get());
        peer.headers(1, fields, true);
        assertEquals(502, assertInstanceOf(HttpException.class, stream(0).error).status());
        assertEquals("RST 1 PROTOCOL_ERROR", peer.frames().getLast());
        assertTrue(peer.connection.isOpen());
    }

    @Test
    void aResponseToHeadHasNoBodyWhateverItsLength() {
        peer.request(HttpRequest.of("HEAD", "/"));
        peer.headers(1, ":status=200 content-length=99999999", false);
        peer.data(1, 0, true);
        assertEquals(List.of("HTTP/2 200 OK"), stream(0).events);
        assertNull(stream(0).error);
        assertTrue(stream(0).channel.closeFuture().isDone());
    }

    @Test
    void aLateResponseIsTimedOutAndCancelled() {
        peer.request(get());
        peer.pass(59);
        peer.expect("HEADERS 1" + SENT);
        peer.pass(1);
        peer.expect("RST 1 CANCEL");
        assertEquals(504, assertInstanceOf(HttpException.class, stream(0).error).status());
    }

    @Test
    void cancellingASendResetsItsStream() {
        Future<HttpResponse> response = HttpClientCodec.send(peer.connection, get());
        peer.expect("HEADERS 1" + SENT);
        response.cancel(false);
        peer.expect("RST 1 CANCEL");
    }

    @Test
    void aLongHeadIsContinuedAndTheTableFollowsTheServersSetting() {
        peer.settings(HEADER_TABLE_SIZE, 0);
        String value = "~".repeat(20_000);
        peer.request(get().header("Long", value));
        peer.expect("SETTINGS ACK", "HEADERS 1 ... END", "HEADERS 1" + SENT.replace(" END", " long=" + value));
    }

    @Test
    void aPushIsAnError() {
        peer.request(get());
        peer.frame(PUSH_PROMISE, END_HEADERS, 1, ints(2));
        peer.expectFailure("PROTOCOL_ERROR", "push");
    }

    @Test
    void aStreamTakesOneRequestAndTheConnectionNone() {
        peer.request(get());
        Future<Channel> second = stream(0).channel.writeWithFuture(get());
        Future<Channel> direct = peer.connection.writeWithFuture(get());
        peer.expect("HEADERS 1" + SENT);
        assertTrue(second.cause().getMessage().contains("one request"));
        assertTrue(direct.cause().getMessage().contains("channel of a stream"));
    }

    private static HttpRequest get() {
        return HttpRequest.get("/").header("Host", "h");
    }

    private static boolean neverProcessed(Throwable cause) {
        return assertInstanceOf(StreamResetException.class, cause).wasNeverProcessed();
    }

    private Http2Peer.Application stream(int number) {
        return peer.streams.get(number);
    }
}
