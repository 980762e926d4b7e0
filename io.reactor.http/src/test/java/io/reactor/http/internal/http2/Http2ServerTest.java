package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.CANCEL;
import static io.reactor.http.internal.http2.Frames.*;
import static io.reactor.http.internal.http2.Http2Peer.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.base.Future;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpException;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.StreamResetException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http2ServerTest {
    private Http2Peer peer = Http2Peer.ofStreamingServer();

    @AfterEach
    void checkLeaks() {
        peer.close();
    }

    @Test
    void eachRequestHasAChannelAndIsAnsweredInAnyOrder() {
        peer.headers(1, GET + " cookie=a=1 x=y cookie=b=2", true);
        peer.headers(3, GET, true);
        assertEquals(
                "host: h\r\nx: y\r\ncookie: a=1; b=2\r\n", stream(0).headers.toString());
        assertSame(peer.connection, stream(0).channel.parent());
        stream(1).writeAll(HttpResponse.of(103), HttpResponse.of(404));
        stream(0)
                .writeAll(HttpResponse.of(200)
                        .header("Connection", "X-Hop")
                        .header("X-Hop", "1")
                        .header("Keep-Alive", "5")
                        .header("X-Kept", "Yes")
                        .body("hello"));
        peer.expect(
                "HEADERS 3 :status=103",
                "HEADERS 3 :status=404 END",
                "HEADERS 1 :status=200 x-kept=Yes",
                "DATA 1 5 END");
        peer.streams.forEach(each -> assertTrue(each.channel.closeFuture().isDone() && each.error == null));
    }

    @Test
    void aBodyFollowsAHeadOfSeveralFrames() {
        String value = "~^".repeat(20_000);
        peer.headers(1, GET, true);
        stream(0).writeAll(HttpResponse.of(200).header("A", value).body("hello"));
        List<String> frames = peer.frames();
        assertEquals(List.of("HEADERS 1 :status=200 a=" + value, "DATA 1 5 END"), frames.subList(2, frames.size()));
    }

    @Test
    void spaceAroundAValueIsNotSent() {
        peer.headers(1, GET + " cookie=a=1 cookie=", true);
        assertEquals("a=1;", stream(0).headers.get("Cookie"));
        stream(0).writeAll(HttpResponse.of(204).header("A", " b\t").header("C", " "));
        peer.expect("HEADERS 1 :status=204 a=b c= END");
    }

    @Test
    void aRefusalOfConnectThatIsCutShortIsReset() {
        peer.headers(1, ":method=CONNECT :authority=h:1", false);
        stream(0).writeAll(HttpResponse.of(403).streamed(), peer.bytes(3));
        stream(0).channel.close();
        peer.expect("HEADERS 1 :status=403", "DATA 1 3", "RST 1 INTERNAL_ERROR");
    }

    @Test
    void trailersPassBothWays() {
        peer.headers(1, POST, false);
        peer.data(1, 7, false);
        peer.headers(1, "sum=7", true);
        assertEquals(List.of("POST / HTTP/2 ...", "HttpEnd[1 trailers]"), stream(0).events);
        stream(0)
                .writeAll(HttpResponse.of(200)
                        .body("ab")
                        .trailers(HttpHeaders.create().add("Sum", "2")));
        peer.expect("HEADERS 1 :status=200", "DATA 1 2", "HEADERS 1 sum=2 END");
    }

    @Test
    void everySplitOfTheInputGivesTheSameRequest() {
        byte[] fields = literals(POST + " content-length=3");
        byte[] input = join(
                PREFACE,
                frameOf(SETTINGS, 0, 0, new byte[0]),
                frameOf(
                        HEADERS,
                        PADDED | HAS_PRIORITY,
                        1,
                        join(new byte[] {2, 0, 0, 0, 0, 9}, Arrays.copyOf(fields, 9), new byte[2])),
                frameOf(CONTINUATION, END_HEADERS, 1, Arrays.copyOfRange(fields, 9, fields.length)),
                frameOf(DATA, PADDED, 1, new byte[] {3, 'a', 'b', 0, 0, 0}),
                frameOf(DATA, END_STREAM, 1, new byte[] {'c'}));
        for (int step = 1; step <= input.length; step++) {
            use(new Http2Peer());
            peer.add(HttpServerCodec.create(peer::addApplication));
            for (int at = 0; at < input.length; at += step) {
                peer.send(Arrays.copyOfRange(input, at, Math.min(at + step, input.length)));
            }
            assertEquals(List.of("POST / HTTP/2"), stream(0).events);
            assertEquals(3, stream(0).bodyBytes);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GET + " Upper=1",
                GET + " a:b=1",
                GET + " a=b\rc",
                GET + " a=\tb",
                GET + " =b",
                GET + " connection=close",
                GET + " transfer-encoding=chunked",
                GET + " te=gzip",
                GET + " host=other",
                GET + " :path=/",
                GET + " :status=200",
                GET + " content-length=5",
                GET + " content-length=0 content-length=0",
                "a=b " + GET,
                "cookie=a " + GET,
                GET + " :unknown=1",
                ":method=GET :scheme=http :path=http://h/",
                ":method=G\tT :scheme=http :path=/",
                ":method=GET :path=/",
                ":method=GET :scheme=http :path=/\t.",
                ":method=CONNECT :authority=h:1 :path=/"
            })
    void aMalformedRequestIsResetAndNeverDelivered(String fields) {
        peer.headers(1, fields, true);
        peer.expect("RST 1 PROTOCOL_ERROR");
        peer.headers(3, GET, true);
        assertEquals(1, peer.streams.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 6})
    void aBodyThatBeliesItsLengthHasNoEnd(int bytes) {
        peer.headers(1, POST + " content-length=5", false);
        peer.data(1, bytes, true);
        peer.expect("RST 1 PROTOCOL_ERROR");
        assertEquals(List.of("POST / HTTP/2 ..."), stream(0).events);
        assertInstanceOf(HttpException.class, stream(0).error);
    }

    @Test
    void aPausedStreamStopsItsOwnWindowAndNoOther() {
        use(ofServer(HttpServerCodec.builder()
                .streamIf(_ -> true)
                .maxConcurrentStreams(2)
                .streamWindowBytes(65_536)));
        peer.headers(1, POST, false);
        peer.headers(3, POST, false);
        ReadPause pause = stream(0).channel.pauseReads();
        peer.data(1, 65_536, false);
        peer.expect();
        for (int i = 0; i < 10; i++) {
            peer.data(3, 32_768, false);
            peer.expect("WINDOW 0 32768", "WINDOW 3 32768");
        }
        assertEquals(0, stream(0).bodyBytes);
        pause.resume();
        peer.expect("WINDOW 0 65536", "WINDOW 1 65536");
        assertEquals(65_536, stream(0).bodyBytes);
    }

    @Test
    void dataBeyondAStreamsWindowResetsIt() {
        peer.headers(1, POST, false);
        stream(0).channel.pauseReads();
        peer.data(1, (256 << 10) + 1, false);
        peer.expect("RST 1 FLOW_CONTROL_ERROR", "WINDOW 0 262144");
    }

    @Test
    void unreadDataOfResetStreamsReturnsToTheConnectionOnce() {
        peer.headers(1, POST, false);
        for (int id = 3; id < 400; id += 2) {
            peer.headers(id, POST, false);
            Http2Peer.Application stream = peer.streams.getLast();
            stream.channel.pauseReads();
            peer.data(id, 128 << 10, false);
            peer.reset(id, CANCEL);
            peer.expect("WINDOW 0 131072");
            assertEquals(
                    CANCEL,
                    assertInstanceOf(StreamResetException.class, stream.error).errorCode());
        }
        peer.data(1, 128 << 10, true);
        assertEquals(128 << 10, stream(0).bodyBytes);
    }

    @Test
    void aFullWindowMakesAStreamUnwritableAndLetsOthersGoOn() {
        peer.settings(INITIAL_WINDOW_SIZE, 10);
        peer.headers(1, GET, true);
        peer.headers(3, GET, true);
        peer.frames();
        stream(0).writeAll(HttpResponse.of(200).streamed());
        Future<Channel> write = stream(0).channel.writeWithFuture(peer.bytes(70_000));
        stream(1).writeAll(HttpResponse.of(200).body("twelve bytes"));
        assertEquals(
                Set.of("HEADERS 1 :status=200", "DATA 1 10", "HEADERS 3 :status=200", "DATA 3 10"),
                Set.copyOf(peer.frames()));
        assertFalse(stream(0).channel.isWritable() || write.isDone());
        peer.grant(3, 2);
        peer.expect("DATA 3 2 END");
        peer.grant(0, 70_000);
        peer.settings(INITIAL_WINDOW_SIZE, 70_000);
        assertTrue(stream(0).channel.isWritable() && write.isSuccess());
    }

    @Test
    void streamsTakeTurnsAtTheConnectionsWindow() {
        peer.settings(INITIAL_WINDOW_SIZE, 1 << 20);
        for (int i = 0; i < 3; i++) {
            peer.headers(2 * i + 1, GET, true);
            stream(i).writeAll(HttpResponse.of(200).body(peer.bytes(1 << 20)));
        }
        assertTrue(peer.frames().contains("HEADERS 5 :status=200"));
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i < 3; i++) {
                peer.grant(0, MAX_PAYLOAD_BYTES);
            }
            assertEquals(Set.of("DATA 1 16384", "DATA 3 16384", "DATA 5 16384"), Set.copyOf(peer.frames()));
        }
    }

    @Test
    void aWindowThatNeverOpensEndsOnlyItsStream() {
        peer.settings(INITIAL_WINDOW_SIZE, 0);
        peer.headers(1, GET, true);
        stream(0).writeAll(HttpResponse.of(200).body("stuck"));
        peer.frames();
        peer.pass(61);
        peer.expect("RST 1 CANCEL");
        assertTrue(peer.connection.isOpen());
    }

    @Test
    void headersOfAStreamThatWasJustResetUpdateTheTableAndAreDropped() {
        peer.headers(1, POST, false);
        stream(0).channel.abort();
        peer.expect("RST 1 CANCEL");
        peer.data(1, 10, false);
        peer.frame(HEADERS, END_HEADERS | END_STREAM, 1, new byte[] {0x40, 1, 'k', 1, 'v'});
        peer.frame(HEADERS, END_HEADERS | END_STREAM, 3, join(literals(GET), new byte[] {(byte) (0x80 | 62)}));
        peer.expect();
        assertEquals("v", stream(1).headers.get("k"));
    }

    @Test
    void closingAStreamTellsTheClientHowFarItGot() {
        peer.headers(1, GET, true);
        stream(0).channel.close();
        assertEquals("DATA 1 22 END", peer.frames().getLast());
        peer.headers(3, GET, true);
        stream(1).writeAll(HttpResponse.of(200).streamed(), peer.bytes(3));
        stream(1).channel.shutdownOutput();
        peer.expect("HEADERS 3 :status=200", "DATA 3 3", "RST 3 INTERNAL_ERROR");
        peer.headers(5, POST, false);
        stream(2).writeAll(HttpResponse.of(403).header("Connection", "close"));
        peer.expect("HEADERS 5 :status=403 END", "RST 5 NO_ERROR");
    }

    @Test
    void dataOnAFinishedStreamIsRefusedEvenBeforeItsChannelHasFinishedClosing() {
        peer.headers(1, GET, true);
        peer.connection.eventLoop().execute(() -> {
            stream(0).channel.write(HttpResponse.of(204));
            peer.connection.pipeline().fireChannelRead(Buffer.wrap(frameOf(DATA, 0, 1, new byte[1])));
        });
        peer.expect("HEADERS 1 :status=204 END", "RST 1 STREAM_CLOSED");
    }

    @Test
    void aRequestMayOutlastItsResponse() {
        peer.headers(1, POST, false);
        stream(0).writeAll(HttpResponse.of(202));
        peer.data(1, 9, true);
        peer.expect("HEADERS 1 :status=202 END");
        assertEquals(9, stream(0).bodyBytes);
        assertTrue(stream(0).channel.closeFuture().isDone());
    }

    @Test
    void connectBecomesATunnelThatHoldsEarlyBytesUntilItIsAccepted() {
        peer.headers(1, ":method=CONNECT :authority=h:1", false);
        peer.data(1, 4, false);
        assertEquals(0, stream(0).bodyBytes);
        stream(0).writeAll(HttpResponse.of(200), peer.bytes(6));
        assertEquals(4, stream(0).bodyBytes);
        peer.data(1, 0, true);
        peer.expect("HEADERS 1 :status=200", "DATA 1 6", "DATA 1 0 END");
        assertEquals(List.of("CONNECT h:1 HTTP/2"), stream(0).events);
    }

    @Test
    void aDrainFinishesTheStreamsUpToItsLastNumberAndThenCloses() {
        peer.headers(1, GET, true);
        peer.connection.drain(Duration.ofHours(1));
        List<String> warning = peer.frames();
        assertEquals("GOAWAY 2147483647 NO_ERROR", warning.getFirst());
        assertEquals("DRAIN", stream(0).events.getLast());
        peer.headers(3, GET, true);
        peer.frame(
                PING,
                ACK,
                0,
                ByteBuffer.allocate(8)
                        .putLong(Long.parseLong(warning.getLast().substring(5)))
                        .array());
        peer.headers(5, POST, false);
        peer.data(5, 1, true);
        peer.expect("GOAWAY 3 NO_ERROR");
        assertEquals(2, peer.streams.size());
        stream(0).writeAll(HttpResponse.of(204));
        assertTrue(peer.connection.isOpen());
        stream(1).writeAll(HttpResponse.of(204));
        peer.expect("HEADERS 1 :status=204 END", "HEADERS 3 :status=204 END");
        assertFalse(peer.connection.isOpen());
    }

    @Test
    void aDrainDoesNotWaitLongForASilentClient() {
        peer.connection.drain(Duration.ofHours(1));
        peer.pass(1);
        assertEquals("GOAWAY 0 NO_ERROR", peer.frames().getLast());
        assertFalse(peer.connection.isOpen());
    }

    @Test
    void closingTheConnectionStillSendsWhatStreamsHaveQueued() {
        peer.settings(INITIAL_WINDOW_SIZE, 0);
        peer.headers(1, GET, true);
        stream(0).writeAll(HttpResponse.of(200).body("owed"));
        peer.frames();
        peer.connection.close();
        peer.grant(1, 4);
        peer.expect("GOAWAY 1 NO_ERROR", "DATA 1 4 END");
        assertFalse(peer.connection.isOpen());
    }

    @Test
    void silenceIsTimedOutUnlessTheStreamIsPaused() {
        peer.headers(1, POST, false);
        peer.headers(3, POST, false);
        stream(1).channel.pauseReads();
        peer.pass(59);
        peer.data(1, 1, false);
        peer.pass(59);
        peer.expect();
        peer.pass(1);
        assertTrue(peer.frames().getFirst().startsWith("HEADERS 1 :status=408"));
        peer.reset(3, CANCEL);
        peer.pass(59);
        peer.expect();
        peer.pass(1);
        peer.expect("GOAWAY 3 NO_ERROR");
    }

    @Test
    void theSameHandlersSeeTheWholeLifeOfAnHttp1Connection() {
        var events = new ArrayList<String>();
        try (var embedded =
                new EmbeddedChannel(HttpServerCodec.create(pipeline -> pipeline.addLast(new ChannelHandler() {
                    @Override
                    public void channelActive(ChannelHandlerContext ctx) {
                        events.add("active");
                    }

                    @Override
                    public void channelRead(ChannelHandlerContext ctx, Object message) {
                        events.add(message.toString());
                        ReferenceCounted.releaseIfCounted(message);
                    }
                })))) {
            for (byte each : "PRIVATE / HTTP/1.1\r\nHost: h\r\n\r\n".getBytes(ISO_8859_1)) {
                embedded.writeInbound(embedded.allocator().copyOf(new byte[] {each}));
            }
        }
        assertEquals(List.of("active", "PRIVATE / HTTP/1.1"), events);
    }

    @Test
    void aClientThatNeverSpeaksIsDropped() {
        use(new Http2Peer());
        peer.add(HttpServerCodec.create(peer::addApplication));
        peer.pass(60);
        assertFalse(peer.connection.isOpen());
    }

    @Test
    void aWriteToAStreamThatHasClosedFailsAndIsReleased() {
        peer.headers(1, GET, true);
        peer.reset(1, CANCEL);
        HttpResponse late = HttpResponse.of(200).body(peer.bytes(10));
        var write = stream(0).channel.writeWithFuture(late);
        peer.embedded.runPendingTasks();
        assertInstanceOf(IOException.class, write.cause());
        assertTrue(late.isReleased());
        peer.expect();
    }

    @Test
    void paddingReturnsToBothWindows() {
        peer.headers(1, POST, false);
        // One byte of data in each 256.
        var payload = new byte[256];
        payload[0] = (byte) 254;
        for (int i = 0; i < 600; i++) {
            peer.frame(Frames.DATA, Frames.PADDED, 1, payload);
        }
        assertEquals(
                List.of("WINDOW 0", "WINDOW 1"),
                peer.frames().stream()
                        .map(frame -> frame.substring(0, 8))
                        .sorted()
                        .toList());
    }

    @Test
    void dataBeyondTheConnectionsWindowEndsIt() {
        peer.close();
        peer = Http2Peer.ofServer(
                HttpServerCodec.builder().maxConcurrentStreams(1).streamIf(_ -> true));
        peer.headers(1, POST, false);
        stream(0).channel.pauseReads();
        peer.data(1, (256 << 10) + 1, false);
        peer.expectFailure("FLOW_CONTROL_ERROR", "connection's window");
    }

    private void use(Http2Peer other) {
        peer.close();
        peer = other;
    }

    private Http2Peer.Application stream(int number) {
        return peer.streams.get(number);
    }
}
