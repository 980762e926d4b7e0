package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Limits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A thread's parsers share one window, which shows several pipelined heads at a time. */
class HeadWindowTest {

    @Test
    void connectionsThatTakeTurnsEachReadTheirOwnHeads() throws HttpException {
        var random = new Random(1);
        for (int round = 0; round < 50; round++) {
            List<Peer> peers = List.of(new Peer(random), new Peer(random));
            while (peers.stream().anyMatch(peer -> !peer.expected.isEmpty())) {
                Peer peer = peers.get(random.nextInt(2));
                for (int run = random.nextInt(20); run > 0 && !peer.expected.isEmpty(); run--) {
                    peer.readOne();
                }
            }
        }
    }

    @Test
    void limitsCountFromTheStartOfEachHead() throws HttpException {
        var limits = new Limits(20, 64, 8, 0, Duration.ZERO, Duration.ZERO);
        String fitting = "GET /45678 HTTP/1.1\r\n\r\n";
        var refusals = List.of("GET /4567890 HTTP/1.1\r\n\r\n", "GET / HTTP/1.1\r\nA: " + "v".repeat(42) + "\r\n\r\n");
        for (String refused : refusals) {
            var parser = new HeadParser("HTTP", limits, false);
            try (Buffer in = Buffer.wrap((fitting.repeat(3) + refused).getBytes(ISO_8859_1))) {
                for (int i = 0; i < 3; i++) {
                    assertTrue(parser.readHead(in, in.readerIndex()).isEmpty());
                }
                var refusal = assertThrows(HttpException.class, () -> parser.readHead(in, in.readerIndex()));
                assertEquals(refused.contains("A:") ? 431 : 414, refusal.status());
            }
        }
    }

    private static final class Peer {
        private static final String BODY = "GET /body HTTP/1.1\r\n\r\n";

        final ArrayDeque<String> expected = new ArrayDeque<>();
        private final HeadParser parser = new HeadParser("HTTP", Limits.DEFAULT, true);
        private final Buffer in;

        Peer(Random random) {
            var text = new StringBuilder();
            for (int i = 0; i < 60; i++) {
                String target = "/" + random.nextInt();
                String value = "v".repeat(1 + random.nextInt(i % 10 == 0 ? 6000 : 300));
                text.append(i % 7 == 0 ? "\r\n" : "")
                        .append("POST " + target + " HTTP/1.1\r\nA: " + value + "\r\n folded\r\n\r\n" + BODY);
                expected.add(target + " " + value + "   folded");
            }
            in = Buffer.wrap(text.toString().getBytes(ISO_8859_1));
        }

        void readOne() throws HttpException {
            Fields fields = parser.readHead(in, in.readerIndex());
            assertEquals(expected.remove(), parser.target() + " " + fields.get("a"));
            assertFalse(parser.hasBegun());
            assertEquals(BODY, in.readString(BODY.length(), ISO_8859_1));
            if (expected.isEmpty()) {
                in.release();
            }
        }
    }
}
