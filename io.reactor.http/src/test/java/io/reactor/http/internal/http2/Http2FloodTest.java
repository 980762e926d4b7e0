package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.CANCEL;
import static io.reactor.http.internal.http2.Frames.*;
import static io.reactor.http.internal.http2.Http2Peer.*;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class Http2FloodTest {
    private static final String CALM = "ENHANCE_YOUR_CALM";

    private final Http2Peer peer = Http2Peer.ofServer(HttpServerCodec.builder());

    static Stream<Arguments> floods() {
        return Stream.of(
                flood("are reset", (peer, id) -> {
                    peer.headers(id, GET, true);
                    peer.reset(id, CANCEL);
                }),
                flood("are reset", (peer, id) -> {
                    peer.headers(id, GET, true);
                    peer.grant(id, 0);
                }),
                flood("are reset", (peer, id) -> peer.headers(id, GET, true)),
                flood("are reset", (peer, id) -> peer.headers(id, "a=b", true)),
                flood("CONTINUATION", (peer, id) -> peer.frame(id == 3 ? HEADERS : CONTINUATION, 0, 3, new byte[0])),
                flood(
                        "block is longer",
                        (peer, id) -> peer.frame(id == 3 ? HEADERS : CONTINUATION, 0, 3, new byte[9000])),
                flood("PING", (peer, _) -> peer.frame(PING, 0, 0, new byte[8])),
                flood("SETTINGS", (peer, _) -> peer.settings()),
                flood("empty DATA", (peer, _) -> peer.data(1, 0, false)),
                flood("empty DATA", (peer, _) -> peer.frame(DATA, PADDED, 1, new byte[] {1, 0})),
                flood("PRIORITY", (peer, id) -> peer.frame(PRIORITY, 0, id, new byte[5])),
                flood("WINDOW_UPDATE", (peer, _) -> peer.grant(0, 1)),
                flood("RST_STREAM", (peer, _) -> peer.reset(1, CANCEL)),
                flood("unknown", (peer, _) -> peer.frame(99, 0, 0, new byte[0])));
    }

    @AfterEach
    void checkLeaks() {
        peer.close();
    }

    @ParameterizedTest
    @MethodSource("floods")
    void aFloodGetsGoAway(String reason, ObjIntConsumer<Http2Peer> step) {
        peer.headers(1, POST, false);
        for (int i = 1; i <= 1200 && peer.connection.isOpen(); i++) {
            step.accept(peer, 2 * i + 1);
        }
        peer.expectFailure(CALM, reason);
    }

    @Test
    void aSteadyTrickleOfResetsAndPingsIsAllowed() {
        for (int i = 0; i < 1500; i++) {
            peer.headers(2 * i + 1, GET, true);
            peer.reset(2 * i + 1, CANCEL);
            peer.frame(PING, 0, 0, new byte[8]);
            peer.embedded.advanceTime(Duration.ofMillis(10));
        }
        assertTrue(peer.connection.isOpen());
    }

    @ParameterizedTest
    @ValueSource(ints = {PING, SETTINGS})
    void answersToAPeerThatNeverReadsAreCapped(int type) {
        peer.embedded.setOutboundCredit(0);
        peer.connection.setOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofDays(1));
        peer.headers(1, GET, true);
        byte[] frame = frameOf(type, 0, 0, new byte[type == PING ? 8 : 0]);
        for (int i = 0; i < 200 && peer.connection.isOpen(); i++) {
            peer.send(join(Collections.nCopies(1000, frame).toArray(byte[][]::new)));
            peer.pass(peer.connection.isOpen() ? 10 : 0);
        }
        peer.embedded.setOutboundCredit(Long.MAX_VALUE);
        peer.expectFailure(CALM, "does not read");
    }

    @Test
    void aHeaderListThatExpandsGetsGoAway() {
        peer.frame(HEADERS, END_HEADERS | END_STREAM, 1, repeatedField(16_000));
        peer.expectFailure(CALM, "expands");
        assertEquals(List.of(), peer.streams);
    }

    @ParameterizedTest
    @ValueSource(ints = {130, 400})
    void aHeadThatIsOnlyTooLargeGetsAnAnswer(int fields) {
        peer.frame(HEADERS, END_HEADERS | END_STREAM, 1, repeatedField(fields));
        assertTrue(peer.frames().getFirst().startsWith("HEADERS 1 :status=431"));
        peer.headers(3, GET, true);
        assertEquals(List.of("GET / HTTP/2"), peer.streams.getLast().events);
    }

    @Test
    void aHeaderBlockThatStallsIsTimedOut() {
        peer.frame(HEADERS, 0, 1, literals(GET));
        peer.pass(30);
        peer.expectFailure(CALM, "took more than 30000 ms");
    }

    @Test
    void bodiesThatAreGatheredAtOnceAreLimited() {
        for (int id = 1; id <= 9; id += 2) {
            peer.headers(id, POST, false);
            peer.data(id, 15 << 20, false);
        }
        assertTrue(peer.frames().stream().anyMatch(frame -> frame.contains(":status=503")));
        peer.data(1, 0, true);
        assertEquals(15 << 20, peer.streams.getFirst().bodyBytes);
    }

    @Test
    void singleBytesThatWaitForAWindowDoNotPinWhatArrivedWithThem() {
        try (Http2Peer echo = echoWithoutWindow()) {
            byte[] input = join(frameOf(DATA, 0, 1, new byte[1]), frameOf(99, 0, 0, new byte[MAX_PAYLOAD_BYTES]));
            for (int i = 0; i < 500; i++) {
                echo.send(input);
            }
            long bytes = echo.embedded.allocator().stats().usedBytes();
            assertTrue(bytes < 1 << 20, bytes + " bytes hold 500");
            echo.grant(1, 500);
            assertEquals(500, Collections.frequency(echo.frames(), "DATA 1 1"));
        }
    }

    @Test
    void singleBytesThatWaitForAWindowSoonMakeTheirStreamUnwritable() {
        try (Http2Peer echo = echoWithoutWindow()) {
            for (int i = 0; i < 1100; i++) {
                echo.data(1, 1, false);
            }
            Channel stream = echo.streams.getFirst().channel;
            assertFalse(stream.isWritable());
            echo.grant(1, 1100);
            assertTrue(stream.isWritable());
        }
    }

    @Test
    void garbledConversationsEndCleanlyAndLeakNothing() {
        byte[] valid = join(
                frameOf(HEADERS, END_HEADERS, 1, literals(POST)),
                frameOf(DATA, PADDED, 1, new byte[] {1, 2, 3, 0}),
                frameOf(
                        HEADERS,
                        END_HEADERS | END_STREAM,
                        3,
                        HexFormat.of().parseHex("828684418cf1e3c2e5f23a6ba0ab90f4ff")),
                frameOf(WINDOW_UPDATE, 0, 3, ints(5)),
                frameOf(HEADERS, END_HEADERS | END_STREAM, 1, literals("a=b")),
                frameOf(RST_STREAM, 0, 3, ints(CANCEL)));
        var random = new Random(7);
        for (int round = 0; round < 1500; round++) {
            byte[] garbled = valid.clone();
            garbled[random.nextInt(garbled.length)] ^= (byte) (1 << random.nextInt(8));
            garbled[random.nextInt(garbled.length)] = (byte) random.nextInt(10);
            try (var other = Http2Peer.ofStreamingServer()) {
                other.send(garbled);
                if (!other.connection.isOpen()) {
                    other.expectFailure("\\w+", "");
                }
            }
        }
    }

    @Test
    void usefulWorkSavesUpNothingForAFlood() {
        peer.headers(1, POST, false);
        for (int i = 0; i < 1000; i++) {
            peer.data(1, 1, false);
        }
        for (int i = 0; i < 1200 && peer.connection.isOpen(); i++) {
            peer.frame(PING, 0, 0, new byte[8]);
        }
        peer.expectFailure(CALM, "PING");
    }

    @Test
    void aResponseExcusesOnlyTheWindowUpdatesThatItCallsFor() {
        peer.headers(1, GET, true);
        peer.streams.getFirst().writeAll(HttpResponse.of(200).body("short"));
        for (int i = 0; i < 1200 && peer.connection.isOpen(); i++) {
            peer.grant(0, 1);
        }
        peer.expectFailure(CALM, "WINDOW_UPDATE");
    }

    private static Http2Peer echoWithoutWindow() {
        Http2Peer echo = Http2Peer.ofStreamingServer(INITIAL_WINDOW_SIZE, 0);
        echo.headers(1, POST, false);
        Http2Peer.Application stream = echo.streams.getFirst();
        stream.channel.pipeline().remove(stream);
        stream.channel.pipeline().addLast(ChannelHandler.onRead(ChannelHandlerContext::write));
        stream.writeAll(HttpResponse.of(200).streamed());
        return echo;
    }

    private static Arguments flood(String reason, ObjIntConsumer<Http2Peer> step) {
        return Arguments.of(reason, step);
    }

    private static byte[] repeatedField(int times) {
        byte[] added = literals("k=" + "v".repeat(100));
        added[0] = 0x40;
        var references = new byte[times];
        Arrays.fill(references, (byte) (0x80 | 62));
        return join(literals(GET), added, references);
    }
}
