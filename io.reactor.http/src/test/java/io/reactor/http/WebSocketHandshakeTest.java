package io.reactor.http;

import static io.reactor.http.WebSocketWire.CLOSE;
import static io.reactor.http.WebSocketWire.DEFLATE;
import static io.reactor.http.WebSocketWire.SWITCHING;
import static io.reactor.http.WebSocketWire.TEXT;
import static io.reactor.http.WebSocketWire.closing;
import static io.reactor.http.WebSocketWire.echo;
import static io.reactor.http.WebSocketWire.masked;
import static io.reactor.http.WebSocketWire.onEvent;
import static io.reactor.http.WebSocketWire.plain;
import static io.reactor.http.WebSocketWire.request;
import static io.reactor.http.WebSocketWire.responseTo;
import static io.reactor.http.WebSocketWire.unmasked;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketOpen;
import io.reactor.http.websocket.WebSocketPing;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketHandshakeTest {
    private final List<Object> events = new ArrayList<>();

    @Test
    void serverAcceptsAndTellsTheApplication() throws Exception {
        var codec = WebSocketServerCodec.builder().path("/chat").subprotocols("v3", "v2", "v1");
        try (var server = new Connection(codec.build(), onEvent(events::add))) {
            String request = request(
                    "Cookie: a=b\r\nSec-WebSocket-Protocol: v1, V3\r\nSec-WebSocket-Protocol: v2\r\n" + DEFLATE);
            server.peerSends(request);
            assertEquals(responseTo(request, "Sec-WebSocket-Protocol: v2\r\n"), server.sent());
            var open = (WebSocketOpen) events.removeFirst();
            assertEquals("v2", open.subprotocol());
            assertFalse(open.isCompressed());
            assertEquals("1", open.request().query().get("room"));
            assertEquals(Map.of("a", "b"), open.request().cookies());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GET,POST,400", "HTTP/1.1,HTTP/1.0,400", "', Upgrade','',400", "Version: 13,Version: 8,426",
        "Sec-WebSocket-Version,X,426", "Sec-WebSocket-Key,X,400", "Dw==,,400", "AAEC,AA*C,400"
    })
    void serverRefusesBadRequests(String part, String replacement, int status) {
        try (var server = new Connection(WebSocketServerCodec.create(), onEvent(events::add))) {
            server.peerSends(request("").replace(part, replacement == null ? "" : replacement) + masked(TEXT, "early"));
            String answer = server.sent();
            assertTrue(answer.startsWith("HTTP/1.1 " + status), answer);
            assertEquals(status == 426, answer.contains("Sec-WebSocket-Version: 13"));
            assertFalse(server.channel.isOpen());
        }
        assertEquals(List.of(), events);
    }

    @ParameterizedTest
    @CsvSource({
        "h,http://h,101", "h,https://H,101", "h:81,http://h:81,101", "h:443,https://h,101",
                "[::1]:81,http://[::1]:81,101",
        "h,https://friend,101", "h:81,http://h:82,403", "h:81,http://h,403", "h:443,http://h,403",
                "h,http://h.evil,403",
        "h,http://evil/h,403", "h,null,403", "h,'',403", "h,file://h,403"
    })
    void serverChecksTheOrigin(String host, String origin, int status) {
        var codec = WebSocketServerCodec.builder().allowOriginIf("https://friend"::equals);
        assertEquals(
                status,
                statusOf(codec.build(), request("Origin: " + origin + "\r\n").replace("Host: h", "Host: " + host)));
    }

    @Test
    void otherOriginsAreRefusedByDefault() {
        assertEquals(403, statusOf(WebSocketServerCodec.create(), request("Origin: https://friend\r\n")));
        assertEquals(403, statusOf(WebSocketServerCodec.create(), request("Origin: http://h\r\nOrigin: http://x\r\n")));
    }

    @Test
    void requestsThatNobodyTakesAreAnswered() {
        assertEquals(426, statusOf(WebSocketServerCodec.create(), Connection.GET));
        assertEquals(404, statusOf(WebSocketServerCodec.builder().path("/other").build(), request("")));
    }

    @Test
    void plainRequestsGoOnWithOrWithoutAnHttpCodecOfTheUsers() {
        try (var alone = new Connection(WebSocketServerCodec.create(), Connection.answeringWithTarget(), echo());
                var behind =
                        Connection.server(WebSocketServerCodec.create(), Connection.answeringWithTarget(), echo())) {
            for (Connection server : List.of(alone, behind)) {
                server.peerSends(Connection.GET + request("") + masked(TEXT, "hi"));
                String sent = server.sent();
                assertTrue(sent.startsWith(Connection.OK + "Content-Length: 1\r\n\r\n/" + SWITCHING), sent);
                assertTrue(sent.endsWith("\r\n\r\n" + plain(TEXT, "hi")), sent);
                assertEquals(4, server.channel.pipeline().names().size(), server.channel.pipeline()::toString);
            }
        }
    }

    @Test
    void clientGetsAFrameThatSharesAReadWithThe101AtEverySplit() throws Exception {
        for (int cut = 0; cut < 140; cut++) {
            try (var client = new Connection(WebSocketClientCodec.create("/"))) {
                String input = responseTo(client.sent(), "") + plain(TEXT, "greetings to all");
                client.peerSends(input.substring(0, cut));
                client.peerSends(input.substring(cut));
                assertEquals("<text message of 16 bytes>", client.delivered());
            }
        }
    }

    @Test
    void clientHoldsWritesAndACloseUntilItIsOpen() throws Exception {
        var codec = WebSocketClientCodec.builder("/a?b")
                .header("Origin", "http://x")
                .subprotocols("v1", "v2");
        try (var client = new Connection(codec.build(), onEvent(events::add))) {
            String request = client.sent();
            assertTrue(
                    request.startsWith("GET /a?b HTTP/1.1\r\n") && request.contains("Origin: http://x\r\n"), request);
            assertTrue(request.contains("Sec-WebSocket-Protocol: v1, v2\r\n"), request);
            client.write(WebSocketMessage.text("one"));
            client.channel.close();
            assertEquals("", client.sent());
            client.peerSends(responseTo(request, "Sec-WebSocket-Protocol: v2\r\n"));
            String sent = client.sent();
            assertEquals(plain(TEXT, "one"), unmasked(sent.substring(0, 9)));
            assertEquals(plain(CLOSE, closing(1000, "")), unmasked(sent.substring(9)));
            assertEquals("v2", ((WebSocketOpen) events.getFirst()).subprotocol());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Accept: ,Accept: x,502",
        "websocket,h2c,502",
        "Connection: Upgrade,X: y,502",
        "101 Switching Protocols,403 No,403",
        "101 Switching Protocols,302 Found,502",
        "Content-Length: 0,Sec-WebSocket-Protocol: v9,502",
        "Content-Length: 0,Sec-WebSocket-Extensions: permessage-deflate,502",
        "HTTP/1.1,HTTX,502"
    })
    void clientRefusesBadResponsesAndFailsHeldWrites(String part, String replacement, int status) throws Exception {
        try (var client = new Connection(WebSocketClientCodec.create("/"), onEvent(events::add))) {
            String response = responseTo(client.sent(), "Content-Length: 0\r\n").replace(part, replacement);
            Future<Channel> write =
                    client.channel.writeWithFuture(WebSocketMessage.binary(client.bytes("x".repeat(70_000))));
            client.embedded.runPendingTasks();
            assertFalse(client.channel.isWritable());
            client.peerSends(response + plain(TEXT, "never"));
            assertEquals(client.assertFailed(status), write.cause());
            assertEquals("", client.sent() + client.delivered());
        }
        assertEquals(List.of(), events);
    }

    @Test
    void clientGivesUpOnASilentServerAsItsHttpCodecSays() {
        var http = HttpClientCodec.builder().headTimeout(Duration.ofSeconds(2)).buildHttp1();
        try (var client = new Connection(http, WebSocketClientCodec.create("/"))) {
            client.write("held");
            client.pass(2);
            client.assertFailed(504);
        }
    }

    @Test
    void drainDuringTheHandshakeIsNotLost() throws Exception {
        try (var client = new Connection(WebSocketClientCodec.create("/"))) {
            client.drain();
            client.peerSends(responseTo(client.sent(), ""));
            assertEquals(plain(CLOSE, closing(1001, "")), unmasked(client.sent()));
        }
    }

    @Test
    void clientNeverRepeatsKeysOrChangesSharedBytes() throws Exception {
        var seen = new HashSet<String>();
        var shared = new byte[2000];
        for (int i = 0; i < 2; i++) {
            try (var client = new Connection(WebSocketClientCodec.create("/"))) {
                String request = client.sent();
                assertTrue(seen.add(request));
                client.peerSends(responseTo(request, ""));
                for (int j = 0; j < 300; j++) {
                    client.write(WebSocketMessage.binary(shared));
                    seen.add(client.sent());
                }
            }
        }
        // Two keys of 32 bits may meet by chance.
        assertTrue(seen.size() >= 600);
        assertArrayEquals(new byte[2000], shared);
    }

    @Test
    void badSettingsThrow() {
        assertThrows(IllegalArgumentException.class, () -> WebSocketClientCodec.create("ws://h/"));
        assertThrows(
                IllegalArgumentException.class,
                () -> WebSocketClientCodec.builder("/").header("sec-websocket-key", "x"));
        assertThrows(
                IllegalArgumentException.class,
                () -> WebSocketServerCodec.builder().subprotocols("a, b"));
        assertThrows(
                IllegalArgumentException.class,
                () -> WebSocketServerCodec.builder().maxMessageBytes(0));
        assertThrows(IllegalArgumentException.class, () -> new WebSocketClose(1004));
        assertThrows(IllegalArgumentException.class, () -> new WebSocketClose(1000, "é".repeat(62)));
        assertThrows(IllegalArgumentException.class, () -> new WebSocketPing(ByteBuffer.allocate(126)));
    }

    private static int statusOf(ChannelHandler codec, String request) {
        try (var server = new Connection(codec)) {
            server.peerSends(request);
            return Integer.parseInt(server.sent().substring(9, 12));
        }
    }
}
