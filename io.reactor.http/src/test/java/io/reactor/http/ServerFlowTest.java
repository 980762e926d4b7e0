package io.reactor.http;

import static io.reactor.http.Connection.CHUNKED;
import static io.reactor.http.Connection.EMPTY_OK;
import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.OK;
import static io.reactor.http.Connection.POST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.exchange.ExchangeHandler;
import io.reactor.http.internal.exchange.ServerExchange;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerFlowTest {
    private static final String EXPECTING = POST + "Expect: 100-Continue\r\nContent-Length: 4\r\n\r\n";
    private static final String CONTINUE = "HTTP/1.1 100 Continue\r\n\r\n";
    private static final String CLOSING_OK = OK + "Content-Length: 0\r\nConnection: close\r\n\r\n";

    @Test
    void aPipelinedRequestWaitsForTheAnswerBeforeItEvenAfterTheClientsEnd() {
        try (var server = Connection.server()) {
            server.peerSends(GET + POST + "Content-Length: 1\r\n\r\nx" + GET);
            server.embedded.endInput();
            for (String request : List.of("<GET / HTTP/1.1>", "<POST / HTTP/1.1>x", "<GET / HTTP/1.1>")) {
                assertEquals(request, server.delivered());
                assertTrue(server.channel.isOpen());
                server.write(HttpResponse.of(200));
            }
            assertEquals(EMPTY_OK.repeat(3), server.sent());
            assertFalse(server.channel.isOpen());
        }
    }

    @Test
    void aBadPipelinedRequestIsRefusedInItsTurn() {
        try (var server = Connection.server()) {
            server.peerSends(GET + "bad\r\n");
            assertEquals("", server.sent());
            server.write(HttpResponse.of(200));
            assertTrue(server.sent().startsWith(EMPTY_OK + "HTTP/1.1 400"));
            server.assertFailed(400);
        }
    }

    @Test
    void waitingRequestsAreBoundedAndAllAnsweredInTheEnd() {
        var reachedCodec = new AtomicInteger();
        var counter = ChannelHandler.onRead((ctx, message) -> {
            reachedCodec.incrementAndGet();
            ctx.fireChannelRead(message);
        });
        String large = POST + "A: " + "a".repeat(10_000) + "\r\n\r\n";
        try (var server = new Connection(counter, Connection.http1(HttpServerCodec.builder()))) {
            IntStream.range(0, 30).forEach(_ -> server.peerSends(large));
            for (int answered = 0; answered < 30; answered++) {
                server.pass(100);
                assertEquals("<POST / HTTP/1.1>", server.delivered());
                assertTrue(reachedCodec.get() - answered <= 8, reachedCodec + " read, " + answered + " answered");
                server.write(HttpResponse.of(200));
            }
        }
    }

    @Test
    void aClientThatDoesNotReadStopsBeingServed() {
        try (var server = Connection.server(Connection.answeringWithTarget())) {
            server.channel.setOption(ChannelOption.PAUSE_ON_BACKLOG, true);
            server.channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100_000L);
            server.embedded.setOutboundCredit(0);
            server.peerSends(GET.repeat(3000));
            assertFalse(server.channel.isWritable());
            server.embedded.setOutboundCredit(Long.MAX_VALUE);
            assertEquals((OK + "Content-Length: 1\r\n\r\n/").repeat(3000), server.sent());
        }
    }

    @Test
    void anEarlyAnswerLeavesTheRestOfTheRequestToArrive() {
        try (var server = Connection.streamingServer()) {
            server.peerSends(POST + "Content-Length: 4\r\n\r\nab");
            server.write(HttpResponse.of(200));
            server.peerSends("cd" + GET);
            assertEquals("<POST / HTTP/1.1 ...>abcd<end><GET / HTTP/1.1>", server.delivered());
            server.write(HttpResponse.of(200));
            server.peerSends(POST + "Connection: close\r\nContent-Length: 1\r\n\r\n");
            server.write(HttpResponse.of(200));
            server.peerSends("e" + GET);
            assertEquals("<POST / HTTP/1.1 ...>e<end>", server.delivered());
            assertFalse(server.channel.isOpen());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneContinueComesBeforeTheBodyIsAwaited(boolean streams) {
        try (var server = streams ? Connection.streamingServer() : Connection.server()) {
            server.peerSends(EXPECTING);
            assertEquals(CONTINUE, server.sent());
            server.peerSends("body");
            server.write(HttpResponse.of(100), HttpResponse.of(200));
            assertEquals(EMPTY_OK, server.sent());
        }
    }

    @Test
    void aBodyOverTheLimitGetsNoContinue() {
        try (var server = Connection.server(HttpServerCodec.builder().maxBodyBytes(3))) {
            server.peerSends(EXPECTING);
            server.assertRefused(413);
        }
    }

    @Test
    void aHandlerThatHttp2WouldGoAroundIsRefused() {
        var codec = HttpServerCodec.create(exchange -> exchange.addLast(Connection.answeringWithTarget()));
        try (var server = new Connection(codec)) {
            server.channel.pipeline().addLast("login", ChannelHandler.onRead((ctx, m) -> ctx.fireChannelRead(m)));
            server.peerSends(Connection.GET);
            Throwable error = assertInstanceOf(IllegalStateException.class, server.errors.removeFirst());
            assertTrue(error.getMessage().startsWith("login reads behind the HTTP codec"), error::getMessage);
            assertEquals("", server.sent());
            assertFalse(server.channel.isOpen());
        }
    }

    @Test
    void aServerWithoutHttp2RefusesItsPreface() {
        try (var server = new Connection(HttpServerCodec.builder().http2(false).build(_ -> {}))) {
            server.peerSends("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
            server.assertRefused(505);
        }
    }

    @Test
    void aHandlerThatPausesDecidesOnContinueLater() {
        var pause = new AtomicReference<ReadPause>();
        var pausing = ChannelHandler.onRead(HttpRequest.class, (ctx, _) -> pause.set(ctx.pauseReads()));
        var codec = HttpServerCodec.builder().streamIf(_ -> true);
        try (var accepting = Connection.server(codec, pausing);
                var refusing = Connection.server(codec, pausing);
                var echoing = Connection.server(codec, pausing)) {
            accepting.peerSends(EXPECTING);
            assertEquals("", accepting.sent());
            pause.get().resume();
            assertEquals(CONTINUE, accepting.sent());

            refusing.peerSends(EXPECTING);
            refusing.write(HttpResponse.of(401));
            assertEquals(CLOSING_OK.replace("200 OK", "401 Unauthorized"), refusing.sent());
            assertFalse(refusing.channel.isOpen());

            echoing.peerSends(EXPECTING);
            echoing.write(HttpResponse.of(200).streamed());
            assertEquals(CONTINUE + OK + CHUNKED, echoing.sent());
        }
    }

    @Test
    void anErrorThatNoHandlerTakesGivesA500ThatTellsNothing() {
        var failing =
                ChannelHandler.onRead((ctx, _) -> ctx.write(HttpResponse.of(200).header("Secret", "a\r\nb")));
        try (var server = Connection.server(failing)) {
            server.peerSends(GET + GET);
            assertInstanceOf(IllegalArgumentException.class, server.errors.removeFirst());
            String answer = server.sent();
            assertTrue(answer.startsWith("HTTP/1.1 500 "), answer);
            assertTrue(answer.endsWith("Connection: close\r\n\r\nInternal Server Error\n"), answer);
        }
    }

    @Test
    void aHandlerThatAnswersEveryErrorCannotReplaceARefusal() {
        var answeringErrors = new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                ctx.write(HttpResponse.of(500).body(ctx.allocator().allocate(1)));
                ctx.fireExceptionCaught(cause);
            }
        };
        try (var server = Connection.server(answeringErrors)) {
            server.peerSends("bad\r\n");
            server.assertRefused(400);
        }
    }

    @Test
    void drainClosesAnIdleConnectionAndLetsABusyOneFinish() {
        try (var idle = Connection.server();
                var inHead = Connection.server();
                var streaming = Connection.server()) {
            idle.drain();
            assertTrue(idle.embedded.isOutputEnded());

            inHead.peerSends(POST);
            inHead.drain();
            inHead.peerSends("\r\n" + GET);
            inHead.write(HttpResponse.of(200));
            assertEquals("<POST / HTTP/1.1>", inHead.delivered());
            assertEquals(CLOSING_OK, inHead.sent());
            assertTrue(inHead.embedded.isOutputEnded());

            streaming.peerSends(GET + GET);
            streaming.write(HttpResponse.of(200).streamed());
            streaming.drain();
            streaming.write("x", HttpEnd.of());
            assertEquals(OK + CHUNKED + "1\r\nx\r\n0\r\n\r\n", streaming.sent());
            assertTrue(streaming.embedded.isOutputEnded());
        }
    }

    @Test
    void aHeadThatTricklesIsRefusedInTime() {
        try (var server = Connection.server()) {
            server.pass(59);
            for (String piece : List.of("GET", " / ", "HTTP")) {
                assertTrue(server.channel.isOpen());
                server.peerSends(piece);
                server.pass(10);
            }
            server.assertRefused(408);
        }
    }

    @Test
    void aBodyMayBeSlowButNotSilentUnlessReadsArePaused() {
        try (var server = Connection.streamingServer()) {
            server.peerSends(POST + "Content-Length: 9\r\n\r\n");
            server.pass(59);
            server.peerSends("a");
            server.pass(59);
            ReadPause pause = server.channel.pauseReads();
            server.pass(1000);
            pause.resume();
            server.pass(59);
            assertTrue(server.channel.isOpen());
            server.pass(1);
            server.assertRefused(408);
        }
    }

    @Test
    void idleTimeCountsOnlyFromWhenALongResponseHasLeft() {
        try (var server = Connection.server()) {
            server.channel.setOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofHours(1));
            server.peerSends(GET);
            server.pass(1000);
            server.embedded.setOutboundCredit(0);
            server.write(HttpResponse.of(200).body(new byte[100_000]));
            server.pass(1000);
            server.embedded.setOutboundCredit(Long.MAX_VALUE);
            server.sent();
            server.pass(30);
            server.peerSends("\r\n");
            server.pass(29);
            assertTrue(server.channel.isOpen());
            server.pass(1);
            assertEquals("", server.sent());
            assertTrue(server.embedded.isOutputEnded());
        }
    }

    @Test
    void aClientThatHasEndedIsNotWaitedOnForEver() {
        try (var server = Connection.server()) {
            server.peerSends(GET);
            server.embedded.endInput();
            server.pass(59);
            server.write(HttpResponse.of(200).streamed());
            server.pass(59);
            assertTrue(server.channel.isOpen());
            server.pass(1);
            assertFalse(server.channel.isOpen());
        }
    }

    @Test
    void theSameRulesServeAChannelThatCarriesMessages() {
        var settings = new ServerExchange.Settings(Limits.DEFAULT, _ -> false, false, 0);
        try (var stream = new Connection(new ExchangeHandler(new ServerExchange(settings)))) {
            var request = Messages.received(
                    HttpRequest.of("PUT", "/"),
                    HttpVersion.HTTP_2,
                    new Fields().add("host", "h").add("expect", "100-continue"));
            stream.embedded.writeInbound(request.streamed(), stream.bytes("a"), stream.bytes("b"), HttpEnd.of());
            assertEquals("<PUT / HTTP/2>ab", stream.delivered());
            stream.write(HttpResponse.text(200, "four"));
            assertEquals(100, stream.embedded.readOutbound(HttpResponse.class).status());
            HttpHeaders sent = stream.embedded.readOutbound(HttpResponse.class).headers();
            assertEquals("4", sent.get("Content-Length"));
            assertTrue(sent.contains("Date"));
        }
    }

    @Test
    void aBodyThatIsDroppedStillMakesItsProducerWait() {
        var burstBytes = new AtomicInteger();
        var producing = ChannelHandler.onRead(HttpRequest.class, (ctx, _) -> {
            ctx.write(HttpResponse.of(200).streamed());
            while (ctx.channel().isWritable() && burstBytes.addAndGet(1024) < 16 << 20) {
                ctx.write(Buffer.wrap(new byte[1024]));
            }
            ctx.channel().whenWritable().addListener(_ -> ctx.write(HttpEnd.of()));
        });
        try (var server = Connection.server(producing)) {
            server.peerSends(GET.replace("GET", "HEAD").repeat(2));
            assertTrue(burstBytes.get() < 1 << 20, burstBytes::toString);
            assertEquals((OK + "\r\n").repeat(2), server.sent());
            assertTrue(server.channel.isWritable());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/admin#", "/a?b#c", "http://h/a#/../b"})
    void aTargetWithAFragmentIsRefusedSinceServersCutItDifferently(String target) {
        try (var server = Connection.server()) {
            server.peerSends(GET.replace(" / ", " " + target + " "));
            server.assertRefused(400);
        }
    }
}
