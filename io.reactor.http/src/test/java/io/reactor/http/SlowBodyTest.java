package io.reactor.http;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ReadPause;
import org.junit.jupiter.api.Test;

/** A request body that never falls silent must still arrive at some rate. */
class SlowBodyTest {
    private static final String HEAD = "POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 9999999\r\n\r\n";

    @Test
    void aTrickleGets408HoweverMuchCameBeforeIt() {
        try (var server = Connection.server()) {
            server.peerSends(HEAD + "x".repeat(1 << 20));
            sendEachHalfMinute(server, "x".repeat(30 * 255), 2);
            server.assertRefused(408);
        }
    }

    @Test
    void aTrickleOfChunkExtensionsGets408() {
        try (var server = Connection.server()) {
            server.peerSends("POST / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n1;");
            sendEachHalfMinute(server, "x", 2);
            server.assertRefused(408);
        }
    }

    @Test
    void aBodyAtTheLeastRateGoesOn() {
        try (var server = Connection.server()) {
            assertOutlasts(server, "x".repeat(30 * 256));
        }
    }

    @Test
    void aStreamedBodyMayBeAsSlowAsItLikes() {
        try (var server = Connection.streamingServer()) {
            assertOutlasts(server, "x");
        }
    }

    @Test
    void theLeastRateCanBeTurnedOff() {
        try (var server = Connection.server(HttpServerCodec.builder().minBodyBytesPerSecond(0))) {
            assertOutlasts(server, "x");
        }
    }

    @Test
    void aPauseIsNotTheClientsFault() {
        try (var server = Connection.server()) {
            server.peerSends(HEAD);
            ReadPause pause = server.channel.pauseReads();
            server.pass(600);
            pause.resume();
            server.peerSends("x");
            assertEquals("", server.sent());
        }
    }

    private static void assertOutlasts(Connection server, String piece) {
        server.peerSends(HEAD);
        sendEachHalfMinute(server, piece, 10);
        assertTrue(server.channel.isOpen());
        assertEquals("", server.sent());
        server.channel.abort();
    }

    private static void sendEachHalfMinute(Connection server, String piece, int times) {
        for (int i = 0; i < times; i++) {
            server.pass(30);
            server.peerSends(piece);
        }
    }
}
