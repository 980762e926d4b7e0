package io.reactor.http;

import static io.reactor.http.WebSocketWire.BINARY;
import static io.reactor.http.WebSocketWire.CLOSE;
import static io.reactor.http.WebSocketWire.DEFLATE;
import static io.reactor.http.WebSocketWire.DEFLATED;
import static io.reactor.http.WebSocketWire.FIRST_TEXT;
import static io.reactor.http.WebSocketWire.LAST;
import static io.reactor.http.WebSocketWire.MIDDLE;
import static io.reactor.http.WebSocketWire.PING;
import static io.reactor.http.WebSocketWire.PONG;
import static io.reactor.http.WebSocketWire.TEXT;
import static io.reactor.http.WebSocketWire.assertFailed;
import static io.reactor.http.WebSocketWire.closing;
import static io.reactor.http.WebSocketWire.deflated;
import static io.reactor.http.WebSocketWire.echo;
import static io.reactor.http.WebSocketWire.hex;
import static io.reactor.http.WebSocketWire.masked;
import static io.reactor.http.WebSocketWire.openServer;
import static io.reactor.http.WebSocketWire.plain;
import static io.reactor.http.WebSocketWire.request;
import static io.reactor.http.WebSocketWire.responseTo;
import static io.reactor.http.WebSocketWire.unmasked;
import static io.reactor.http.WebSocketWire.utf8;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.codec.DecoderVerifier;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketPing;
import io.reactor.http.websocket.WebSocketPong;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketFramesTest {
    private static final String WORDS = "añ€😀 and enough plain text to fill more than one stride, then ñ€😀";

    private final List<Object> events = new ArrayList<>();
    private final WebSocketServerCodec.Builder codec = WebSocketServerCodec.builder();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everySplitGivesTheSameMessages(boolean fragments) {
        String bytes = utf8(WORDS);
        List<String> packed = deflated(bytes, bytes);
        String input = request(DEFLATE)
                + masked(TEXT, bytes)
                + masked(BINARY, "")
                + masked(BINARY, "b".repeat(131))
                + masked(FIRST_TEXT, bytes.substring(0, 2))
                + masked(PING, "p")
                + masked(MIDDLE, "")
                + masked(MIDDLE, bytes.substring(2, 8))
                + masked(LAST, bytes.substring(8))
                + masked(FIRST_TEXT | DEFLATED, packed.get(0).substring(0, 9))
                + masked(LAST, packed.get(0).substring(9))
                + masked(TEXT | DEFLATED, packed.get(1))
                + masked(CLOSE, closing(1000, "bye"))
                + masked(TEXT, "late");
        codec.compression(true).fragments(fragments);
        var result = DecoderVerifier.verify(codec::build, input.getBytes(ISO_8859_1), WebSocketFramesTest::join);
        String text = "text(" + WORDS + ")";
        assertEquals(text + "binary()binary(" + "b".repeat(131) + ")" + text.repeat(3), result.messages());
        assertNull(result.error());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 8, 9, 10, 11, 15, 16, 17, 125, 126, 1024, 1025, 65_535, 65_536, 300_001})
    void echoesEachFormOfLength(int length) {
        String payload = new String(Network.randomBytes(length), ISO_8859_1);
        try (var server = openServer(codec, "", events, echo())) {
            server.peerSends(masked(BINARY, payload));
            assertEquals(plain(BINARY, payload), server.sent());
        }
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                arguments(1002, masked(PING & ~LAST, "fragmented")),
                arguments(1002, masked(PING, "x".repeat(126))),
                arguments(1002, plain(TEXT, "unmasked")),
                arguments(1002, masked(TEXT | DEFLATED, "not agreed")),
                arguments(1002, masked(TEXT | 0x10, "")),
                arguments(1002, masked(0x83, "")),
                arguments(1002, masked(0x8b, "")),
                arguments(1002, masked(LAST, "no start")),
                arguments(1002, masked(FIRST_TEXT, "a") + masked(TEXT, "b")),
                arguments(1002, hex("82fe007d00000000")),
                arguments(1002, hex("82ff800000000000000000000000")),
                arguments(1002, masked(CLOSE, "x")),
                arguments(1002, masked(CLOSE, closing(1005, ""))),
                arguments(1007, masked(CLOSE, closing(1000, hex("ff")))),
                arguments(1007, masked(TEXT, hex("eda080"))),
                arguments(1007, masked(TEXT, hex("e282"))),
                arguments(1007, masked(FIRST_TEXT, hex("f490"))),
                arguments(1009, hex("82ff000000000100000100000000")),
                arguments(1009, masked(FIRST_TEXT, "a") + hex("80ff7fffffffffffffff00000000")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("violations")
    void violationClosesWithItsCodeAndDeliversNothing(int code, String input) {
        try (var server = openServer(codec, "", events)) {
            server.peerSends(input + masked(TEXT, "after"));
            assertFailed(server, code);
        }
        assertEquals(
                List.of(1006),
                events.stream().map(event -> ((WebSocketClose) event).code()).toList());
    }

    @Test
    void limitCountsAllFragments() {
        try (var server = openServer(codec.maxMessageBytes(4), "", events)) {
            server.peerSends(masked(FIRST_TEXT, "ab") + masked(LAST, "cd"));
            assertEquals("<text message of 4 bytes>", server.delivered());
            server.peerSends(masked(FIRST_TEXT, "ab") + masked(LAST, "cde"));
            assertFailed(server, 1009);
        }
    }

    @Test
    void textIsJudgedAsTheJdkJudgesIt() {
        var random = new Random(1);
        String edges = hex("417f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5");
        int valid = 0;
        for (int round = 0; round < 1500; round++) {
            var bytes = new StringBuilder(
                    utf8("a".repeat(random.nextInt(70)) + Character.toString(0xe000 + random.nextInt(0x102000))));
            bytes.setCharAt(bytes.length() - 1 - random.nextInt(3), edges.charAt(random.nextInt(edges.length())));
            bytes.append("z".repeat(random.nextInt(40)));
            try (var server = openServer(codec, "", new ArrayList<>(), echo())) {
                server.peerSends(masked(TEXT, bytes.toString()));
                if (isUtf8(bytes.toString())) {
                    valid++;
                    assertEquals(plain(TEXT, bytes.toString()), server.sent());
                } else {
                    assertFailed(server, 1007);
                }
            }
        }
        assertTrue(valid > 100 && valid < 1400, valid + " were valid");
    }

    @Test
    void unmaskingLeavesOthersBytesAlone() {
        String frame = masked(TEXT, "hello");
        byte[] array = frame.getBytes(ISO_8859_1);
        try (var server = openServer(codec, "", events, echo());
                Buffer shared = server.bytes(frame)) {
            server.embedded.writeInbound(
                    Buffer.wrap(array), shared.share(), Buffer.composite(shared.share(), shared.share()));
            assertEquals(plain(TEXT, "hello").repeat(4), server.sent());
            assertEquals(frame + frame, shared.toString(ISO_8859_1) + new String(array, ISO_8859_1));
        }
    }

    @Test
    void pauseHoldsMessagesAndTheEndBehindThem() {
        var pauses = new ArrayList<ReadPause>();
        ChannelHandler pausing = ChannelHandler.onRead(WebSocketMessage.class, (ctx, message) -> {
            events.add(message.text());
            if (pauses.isEmpty()) {
                pauses.add(ctx.pauseReads());
            }
        });
        List<String> numbers =
                IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        try (var server = openServer(codec, "", events, pausing)) {
            server.peerSends(
                    numbers.stream().map(number -> masked(TEXT, number)).collect(Collectors.joining())
                            + masked(CLOSE, ""));
            server.embedded.endInput();
            assertEquals(List.of("0"), events);
            pauses.getFirst().resume();
            assertEquals(plain(CLOSE, ""), server.sent());
            assertEquals(new WebSocketClose(1005), events.removeLast());
            assertEquals(numbers, events);
        }
    }

    @Test
    void writesFragmentsOnlyInALegalOrder() {
        try (var server = openServer(codec, "", events)) {
            assertInstanceOf(
                    IllegalStateException.class,
                    server.refusalOf(WebSocketMessage.text("x").fragment(false, true)));
            server.write(WebSocketMessage.text("a").fragment(true, false), new WebSocketPing(UTF_8.encode("p")));
            assertInstanceOf(IllegalStateException.class, server.refusalOf("whole"));
            assertInstanceOf(
                    IllegalStateException.class,
                    server.refusalOf(WebSocketMessage.binary(server.bytes("x")).fragment(false, true)));
            assertInstanceOf(IllegalArgumentException.class, server.refusalOf(HttpResponse.of(200)));
            server.write(WebSocketMessage.text("b").fragment(false, true), CharBuffer.wrap("é"), server.bytes("raw"));
            assertEquals(
                    plain(FIRST_TEXT, "a")
                            + plain(PING, "p")
                            + plain(LAST, "b")
                            + plain(TEXT, utf8("é"))
                            + plain(BINARY, "raw"),
                    server.sent());
        }
    }

    @Test
    void peerThatNeverReadsGetsFewPongsAndThenTheLatest() throws Exception {
        try (var client = new Connection(WebSocketClientCodec.create("/"))) {
            client.peerSends(responseTo(client.sent(), ""));
            client.embedded.setOutboundCredit(0);
            client.peerSends(plain(PING, "x".repeat(125)).repeat(10_000) + plain(PING, "latest"));
            client.embedded.setOutboundCredit(Long.MAX_VALUE);
            String sent = client.sent();
            assertTrue(sent.length() < 70_000, sent.length() + " bytes");
            assertEquals(plain(PONG, "latest"), unmasked(sent.substring(sent.length() - 12)));
        }
    }

    @Test
    void onlyASilentPeerIsPinged() {
        try (var server = openServer(codec, "", events)) {
            server.pass(30);
            assertEquals(plain(PING, ""), server.sent());
            server.peerSends(masked(PONG, "x"));
            assertEquals(List.of(new WebSocketPong(UTF_8.encode("x"))), events);
            server.pass(30);
            assertEquals("", server.sent());
        }
    }

    private static boolean isUtf8(String bytes) {
        try {
            return UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).hasRemaining();
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Decodes each fragment by itself, so a character that was cut would show. */
    private static String join(List<Object> messages) {
        var all = new StringBuilder();
        for (Object each : messages) {
            var message = (WebSocketMessage) each;
            String opening = message.isText() ? "text(" : "binary(";
            all.append(message.isFirst() ? opening : "").append(message.text()).append(message.isLast() ? ")" : "");
        }
        return all.toString();
    }
}
