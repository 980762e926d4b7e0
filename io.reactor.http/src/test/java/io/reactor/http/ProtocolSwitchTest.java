package io.reactor.http;

import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.http.internal.http1.Http1Server;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtocolSwitchTest {
    private static final String UPGRADE =
            "GET / HTTP/1.1\r\nHost: h\r\nConnection: keep-alive, Upgrade\r\nUpgrade: x\r\n\r\n";
    private static final String CONNECT = "CONNECT h:1 HTTP/1.1\r\nHost: h:1\r\n\r\n";
    private static final String SWITCHING = "HTTP/1.1 101 Switching Protocols\r\n";
    private static final String OTHER_PROTOCOL = "\r\n\0" + GET;

    @ParameterizedTest
    @CsvSource({"101,true", "101,false", "200,true", "200,false"})
    void aServerHandsWhatFollowsToAHandlerAddedAfterTheAnswer(int status, boolean answersInline) {
        for (List<String> pieces : RequestParsingTest.splitsOf((status == 101 ? UPGRADE : CONNECT) + OTHER_PROTOCOL)) {
            var seen = new StringBuilder();
            var answer = new AtomicReference<Runnable>();
            var switching = ChannelHandler.onRead(HttpRequest.class, (ctx, _) -> {
                answer.set(() -> {
                    ctx.write(HttpResponse.of(status)
                            .header("Content-Length", "0")
                            .header("Transfer-Encoding", "chunked"));
                    ctx.write(ctx.allocator().copyOf("raw".getBytes(UTF_8)));
                    ctx.pipeline()
                            .addLast(ChannelHandler.onRead(
                                    Buffer.class, (_, bytes) -> seen.append(bytes.toString(UTF_8))));
                });
                if (answersInline) {
                    answer.getAndSet(() -> {}).run();
                }
            });
            try (var server = Connection.server(switching)) {
                pieces.forEach(server::peerSends);
                answer.get().run();
                assertEquals((status == 101 ? SWITCHING : OK) + "\r\nraw", server.sent());
                assertEquals(OTHER_PROTOCOL, seen.toString());
                assertNull(server.channel.pipeline().get(Http1Server.class));
                server.pass(1000);
                assertTrue(server.channel.isOpen());
            }
        }
    }

    @Test
    void leftoversAndTheEndOfInputWaitForAPause() {
        try (var server = Connection.server()) {
            server.peerSends(CONNECT + "early");
            server.embedded.endInput();
            ReadPause pause = server.channel.pauseReads();
            server.write(HttpResponse.of(200));
            assertEquals("<CONNECT h:1 HTTP/1.1>", server.delivered());
            pause.resume();
            assertEquals("early", server.delivered());
            assertFalse(server.channel.isOpen());
        }
    }

    @Test
    void aHandlerMayRemoveTheCodecItself() {
        var removing = ChannelHandler.onRead(HttpRequest.class, (ctx, _) -> {
            ctx.write(HttpResponse.of(101));
            ctx.pipeline().remove(ctx.pipeline().names().getFirst());
        });
        try (var server = Connection.server(removing)) {
            server.peerSends(UPGRADE + OTHER_PROTOCOL);
            assertEquals(OTHER_PROTOCOL, server.delivered());
        }
    }

    @Test
    void theBodyOfAnUpgradeIsStillHttp() {
        try (var server = Connection.streamingServer()) {
            server.peerSends(UPGRADE.replace("\r\n\r\n", "\r\n" + Connection.CHUNKED));
            server.write(HttpResponse.of(101));
            server.peerSends("1\r\na\r\n0\r\n\r\nraw");
            assertEquals("<GET / HTTP/1.1 ...>a<end>raw", server.delivered());
        }
    }

    @Test
    void aDeclinedUpgradeGoesOnAsHttpButARefusedTunnelCloses() {
        try (var server = Connection.server()) {
            server.peerSends(UPGRADE + CONNECT + GET);
            server.write(HttpResponse.of(200));
            server.write(HttpResponse.of(403));
            assertEquals("<GET / HTTP/1.1><CONNECT h:1 HTTP/1.1>", server.delivered());
            assertTrue(server.sent().endsWith("Connection: close\r\n\r\n"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {SWITCHING, OK + "Content-Length: 3\r\nTransfer-Encoding: chunked\r\n"})
    void aClientHandsOnWhatFollowsWholeAndOnce(String head) {
        for (List<String> pieces : RequestParsingTest.splitsOf(head + "\r\n" + OTHER_PROTOCOL)) {
            try (var client = new Connection(HttpClientCodec.http1())) {
                client.write(
                        head.equals(SWITCHING)
                                ? HttpRequest.get("/")
                                        .header("Connection", "upgrade")
                                        .header("Upgrade", "x")
                                : HttpRequest.of("CONNECT", "h:1"));
                assertInstanceOf(IllegalStateException.class, client.refusalOf(HttpRequest.get("/")));
                client.sent();
                pieces.forEach(client::peerSends);
                assertEquals("<" + head.substring(0, head.indexOf('\r')) + ">" + OTHER_PROTOCOL, client.delivered());
                client.write("raw");
                assertEquals("raw", client.sent());
            }
        }
    }
}
