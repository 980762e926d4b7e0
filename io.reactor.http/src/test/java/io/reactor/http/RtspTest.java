package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.http.rtsp.InterleavedFrame;
import io.reactor.http.rtsp.RtspCodec;
import io.reactor.http.rtsp.RtspMessage;
import io.reactor.http.rtsp.RtspRequest;
import io.reactor.http.rtsp.RtspResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RtspTest {
    private static final String PLAY = "PLAY rtsp://h/a RTSP/1.0\r\nCSeq: 7\r\n";
    private static final String OK = "RTSP/1.0 200 Fine\r\nCSeq: 1\r\n";

    private final Connection connection = open();

    @AfterEach
    void close() {
        connection.close();
    }

    @Test
    void aSequenceIsOneNumberOfUpToEighteenDigits() {
        assertEquals(7, options().header("cseq", "007").sequence());
        assertEquals(
                999_999_999_999_999_999L,
                options().header("CSeq", "9".repeat(18)).sequence());
        for (String bad : List.of("", "+1", "1 2", "1:", "\u00b2", "1".repeat(19))) {
            assertEquals(-1, options().header("CSeq", bad).sequence(), bad);
        }
        RtspRequest twice = options().header("CSeq", "1");
        twice.headers().add("CSeq", "1");
        assertEquals(-1, twice.sequence());
    }

    @Test
    void everySplitGivesTheSameMessagesAndFrames() {
        String traffic = "$\0\0\2ab" + OK + "\r\n" + "$\377\0\4RTSP" + "$\1\0\0" + "\r\n\n" + "$\2\0\2\r\n"
                + PLAY + "$Odd: $\r\nContent-Length: 5\r\n\r\n$\0\0\1x"
                + "RTSP/1.0 304\r\nContent-Length: 9\r\n\r\n" + OK + "Content-Length: 2\r\n\r\n\r\n" + "\r\n";
        String expected = "<0:ab><RTSP/1.0 200 Fine #1><255:RTSP><1:><2:\r\n><PLAY rtsp://h/a RTSP/1.0 #7>$\0\0\1x"
                + "<RTSP/1.0 304  #-1><RTSP/1.0 200 Fine #1>\r\n";
        for (List<String> pieces : RequestParsingTest.splitsOf(traffic)) {
            try (Connection split = open()) {
                pieces.forEach(split::peerSends);
                split.embedded.endInput();
                assertEquals(expected, delivered(split), pieces::toString);
            }
        }
    }

    @Test
    void requestsAreNumberedAndResponsesRepeatTheirs() {
        connection.peerSends(PLAY + "Timestamp: 1.5\r\n\r\n");
        RtspRequest request = connection.embedded.readInbound(RtspRequest.class);
        assertEquals("/a", request.path());
        connection.write(
                RtspRequest.of("OPTIONS", "*").header("Content-Length", "5").header("Transfer-Encoding", "chunked"),
                RtspResponse.to(request, 454),
                InterleavedFrame.of(200, connection.bytes("abc")),
                request,
                RtspRequest.of("ANNOUNCE", "rtsp://h/").body("text/plain", "\u00e9"));
        assertEquals(
                "OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n"
                        + "RTSP/1.0 454 Session Not Found\r\nCSeq: 7\r\nTimestamp: 1.5\r\n\r\n"
                        + "$\310\0\3abc" + PLAY + "Timestamp: 1.5\r\n\r\n"
                        + "ANNOUNCE rtsp://h/ RTSP/1.0\r\nContent-Type: text/plain\r\nCSeq: 8\r\nContent-Length: 2\r\n\r\n\303\251",
                connection.sent());
    }

    @Test
    void theLargestFrameAndItsShareCanBeSentBack() {
        String frame = "$\1\377\377" + "x".repeat(65_535);
        connection.channel.pipeline().addLast(ChannelHandler.onRead(InterleavedFrame.class, (ctx, read) -> {
            assertEquals(65_535, read.sizeInBytes());
            ctx.write(read.share());
            ctx.write(InterleavedFrame.of(1, read.content()));
        }));
        connection.peerSends(frame);
        assertEquals(frame + frame, connection.sent());
    }

    @Test
    void whatWouldBreakTheFramingIsRefusedWithNothingSent() {
        for (String bad : List.of("a\rb", "a\nb", "a\0b")) {
            assertThrows(IllegalArgumentException.class, () -> RtspRequest.of(bad, "*"));
            assertThrows(IllegalArgumentException.class, () -> RtspRequest.of("PLAY", bad));
            assertThrows(IllegalArgumentException.class, () -> options().header(bad, "v"));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> RtspResponse.to(options(), 200).header("N", bad));
            assertThrows(IllegalArgumentException.class, () -> options().body(bad, ""));
        }
        assertThrows(IllegalArgumentException.class, () -> RtspRequest.of("$PLAY", "*"));
        assertThrows(IllegalArgumentException.class, () -> RtspResponse.to(options(), 1000));
        assertThrows(IllegalArgumentException.class, () -> InterleavedFrame.of(256, connection.bytes("a")));
        for (Object bad : List.of(
                InterleavedFrame.of(0, connection.bytes("x".repeat(65_536))),
                RtspResponse.to(options(), 304).body("text/plain", "a"),
                options().header("CSeq", "x"),
                "bare bytes")) {
            assertInstanceOf(IllegalArgumentException.class, connection.refusalOf(bad));
        }
        assertNull(connection.refusalOf(options()));
        assertEquals("OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n", connection.sent());
    }

    static Stream<Arguments> badRequests() {
        return Stream.of(
                Arguments.of(400, "OPTIONS * RTSP/1.0\r\n\r\n"),
                Arguments.of(400, "OPTIONS * RTSP/1.0\r\nCSeq: -1\r\n\r\n"),
                Arguments.of(400, "PLAY \351 RTSP/1.0\r\nCSeq: 1\r\n\r\n"),
                Arguments.of(400, Connection.GET),
                Arguments.of(400, PLAY + "CSeq: 8\r\n\r\n"),
                Arguments.of(400, PLAY + "A: b\nC: d\r\n\r\n"),
                Arguments.of(400, PLAY + "A: b\rC: d\r\n\r\n"),
                Arguments.of(400, PLAY + "A: \0\r\n\r\n"),
                Arguments.of(400, PLAY + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n"),
                Arguments.of(400, PLAY + Connection.CHUNKED),
                Arguments.of(413, PLAY + "Content-Length: 11\r\n\r\n"),
                Arguments.of(414, "PLAY " + "a".repeat(200)),
                Arguments.of(431, PLAY + "A: " + "b".repeat(200)),
                Arguments.of(431, PLAY + "A: b\r\n".repeat(4)),
                Arguments.of(505, "OPTIONS * RTSP/2.0\r\nCSeq: 1\r\n\r\n"));
    }

    @ParameterizedTest
    @MethodSource("badRequests")
    void aBadRequestIsRefusedAndNothingAfterItIsRead(int status, String request) {
        connection.peerSends(request + PLAY + "\r\n");
        connection.assertFailed(status);
        assertTrue(connection.sent().startsWith("RTSP/1.0 " + status + " "));
        assertEquals("", delivered(connection));
    }

    @ParameterizedTest
    @ValueSource(strings = {"$", "$\0\0\2a", "RTSP", OK, OK + "Content-Length: 2\r\n\r\n", OK + "A\r\n\r\n"})
    void aBadResponseOrFrameIsAnErrorThatGetsNoAnswer(String input) {
        connection.peerSends(PLAY + "\r\n" + input);
        connection.embedded.endInput();
        connection.assertFailed(400);
        assertEquals("", connection.sent());
        assertEquals("<PLAY rtsp://h/a RTSP/1.0 #7>", delivered(connection));
    }

    @Test
    void onlyAnUnfinishedMessageIsTimedAndNotDuringAPause() {
        connection.peerSends(PLAY);
        connection.peerSends("\r\n\r\n");
        connection.pass(1000);
        connection.peerSends(PLAY + "Content-Length: 5\r\n\r\n");
        ReadPause pause = connection.channel.pauseReads();
        connection.pass(30);
        pause.resume();
        connection.pass(29);
        connection.peerSends("a");
        assertTrue(connection.channel.isOpen());
        connection.pass(1);
        connection.assertFailed(408);
        assertTrue(connection.sent().startsWith("RTSP/1.0 408 Request Timeout\r\nCSeq: 7\r\n"));
    }

    private static RtspRequest options() {
        return RtspRequest.of("OPTIONS", "*");
    }

    private static Connection open() {
        return new Connection(RtspCodec.builder()
                .maxHeadBytes(200)
                .maxHeaders(4)
                .maxBodyBytes(10)
                .build());
    }

    private static String delivered(Connection from) {
        var text = new StringBuilder();
        for (Object next; (next = from.embedded.readInbound(Object.class)) != null; ) {
            if (next instanceof InterleavedFrame frame) {
                text.append("<" + frame.channel() + ":" + frame.content().toString(ISO_8859_1) + ">");
                frame.release();
            } else {
                var message = (RtspMessage) next;
                text.append("<" + message + " #" + message.sequence() + ">" + message.bodyText());
            }
        }
        return text.toString();
    }
}
