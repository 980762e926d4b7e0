package io.reactor.http;

import static io.reactor.http.Connection.CHUNKED;
import static io.reactor.http.Connection.EMPTY_OK;
import static io.reactor.http.Connection.GET;
import static io.reactor.http.Connection.OK;
import static io.reactor.http.Connection.POST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.EventLoop;
import io.reactor.channel.ServerBootstrap;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reverse proxy between two plain sockets, with its two channels on one loop and on two. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class RelayTest extends RawNetwork {
    private static final String UPGRADE = "Connection: upgrade\r\nUpgrade: chat\r\n\r\n";
    private static final int FLOOD_BYTES = 64 << 20;

    @Parameter
    boolean acrossLoops;

    private final HttpClientCodec.Builder codec = HttpRelay.clientCodec();
    private Bootstrap origins;
    private volatile ChannelPool pool;
    private volatile Channel front;

    @BeforeEach
    void startProxy() throws InterruptedException {
        EventLoop own = loops.next();
        origins = new Bootstrap(acrossLoops ? loops.next() : own)
                .pipeline(pipeline -> pipeline.addLast(codec.buildHttp1()));
        pool = ChannelPool.builder(origins, listenerAddress).build();
        Channel proxy = new ServerBootstrap(own)
                .childPipeline(pipeline -> pipeline.addLast(
                        HttpRelay.serverCodec().build(exchange -> exchange.addLast(HttpRelay.routing(this::route)))))
                .bind("127.0.0.1", 0)
                .await();
        port = ((InetSocketAddress) proxy.localAddress()).getPort();
    }

    @AfterEach
    void everyLeaseEnds() throws Exception {
        closeSockets();
        awaitCondition(() -> pool.stats().leased() == 0 && pool.stats().waiters() == 0);
    }

    private ChannelPool route(Channel client, HttpRequest request) throws HttpException {
        front = client;
        if (request.path().equals("/forbidden")) {
            throw new HttpException(403, "Not here");
        } else if (request.path().equals("/marked")) {
            request.header("X-Mark", "proxy");
        }
        return pool;
    }

    @Test
    void hopByHopHeadersAreDroppedAndOneConnectionServesEveryClient() throws Exception {
        String hop =
                "Connection: X-Hop, X-Mark\r\nX-Hop: 1\r\nKeep-Alive: 5\r\nUpgrade: h2c\r\nProxy-Authorization: x\r\n";
        RawPeer client = client("GET http://name/marked?q HTTP/1.1\r\nHost: h\r\n" + hop + "\r\n" + GET);
        RawPeer origin = accept().expectHead("GET /marked?q HTTP/1.1\r\nHost: name\r\nX-Mark: proxy\r\n\r\n");
        origin.send(OK + hop + "Content-Encoding: gzip\r\nContent-Length: 2\r\n\r\nab")
                .expectHead(GET)
                .send(EMPTY_OK);
        client.expectHead(OK + "Content-Encoding: gzip\r\nContent-Length: 2\r\n\r\n")
                .expect("ab")
                .expectHead(EMPTY_OK);
        awaitIdle(1);
        RawPeer old = client("GET / HTTP/1.0\r\n\r\n");
        origin.expectHead("GET / HTTP/1.1\r\nHost: 127.0.0.1:" + listener.getLocalPort() + "\r\n\r\n");
        origin.send(OK + CHUNKED + "1\r\na\r\n0\r\n\r\n");
        assertEquals(OK + "Connection: close\r\n\r\na", old.rest());
    }

    @Test
    void bothBodiesStreamAtOnceWithHintsAndTrailers() throws Exception {
        String piece = "1\r\na\r\n";
        String end = "0\r\nSum: 1\r\n\r\n";
        String hint = "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n";
        RawPeer client = client(POST + CHUNKED + piece);
        RawPeer origin = accept().expectHead(POST + CHUNKED).expect(piece).send(hint + OK + CHUNKED + piece);
        client.expectHead(hint).expectHead(OK + CHUNKED).expect(piece).send(piece);
        origin.expect(piece).send(end);
        client.expect(end).send(end);
        origin.expect(end);
        awaitIdle(1);
    }

    @Test
    void responsesWithoutABodyKeepTheirLength() throws Exception {
        RawPeer client = client(GET.replace("GET", "HEAD") + GET + GET.replace("GET", "HEAD"));
        RawPeer origin = accept();
        for (String response : List.of(OK, "HTTP/1.1 304 Not Modified\r\n")) {
            origin.head();
            origin.send(response + "Content-Length: 9\r\n\r\n");
            client.expectHead(response + "Content-Length: 9\r\n\r\n");
        }
        origin.head();
        origin.send(OK + "Content-Length: nine\r\n\r\n");
        assertEquals(502, client.status());
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 100 Continue\r\n\r\n", ""})
    void theBodyIsAskedForWhenTheOriginDoesOrSaysNothing(String answer) throws Exception {
        String head = POST + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n";
        RawPeer client = client(head);
        RawPeer origin = accept().expectHead(head).send(answer);
        client.expectHead("HTTP/1.1 100 Continue\r\n\r\n").send("a");
        origin.expect("a").send(EMPTY_OK);
        client.expectHead(EMPTY_OK);
    }

    @Test
    void theOriginsRefusalComesInPlaceOfContinue() throws Exception {
        RawPeer client = client(POST + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n");
        RawPeer origin = accept();
        origin.head();
        origin.send("HTTP/1.1 413 No\r\nContent-Length: 0\r\n\r\n").awaitClose();
        assertEquals(413, client.status());
        assertEquals("", client.rest());
    }

    @Test
    void anOriginThatAnswersAndLeavesDuringAnUploadIsHeard() throws Exception {
        RawPeer client = client(POST + "Content-Length: " + FLOOD_BYTES + "\r\n\r\n");
        RawPeer origin = accept();
        origin.head();
        floodUntilStalled(client);
        origin.send("HTTP/1.1 413 No\r\nConnection: close\r\nContent-Length: 2\r\n\r\nno")
                .close();
        assertEquals(413, client.status());
        client.expect("no").awaitClose();
    }

    @Test
    void anUpgradeLinksTheTwoWithWhateverCameEarly() throws Exception {
        String request = "GET / HTTP/1.1\r\nHost: h\r\n" + UPGRADE;
        String response = "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE;
        RawPeer client = client(request + "early");
        client.socket().shutdownOutput();
        RawPeer origin = accept().expectHead(request).send(response + "first");
        assertEquals("early", origin.rest());
        origin.send(" last").close();
        assertEquals(response + "first last", client.rest());
    }

    @Test
    void aDeclinedUpgradeLeavesBothConnectionsInHttp() throws Exception {
        String request = "GET / HTTP/1.1\r\nHost: h\r\n" + UPGRADE;
        RawPeer client = client(request + GET);
        accept().expectHead(request).send(EMPTY_OK).expectHead(GET).send(EMPTY_OK);
        client.expectHead(EMPTY_OK).expectHead(EMPTY_OK);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowReaderHoldsUpTheSenderAndLosesNothing(boolean upload) throws Exception {
        String length = "Content-Length: " + FLOOD_BYTES + "\r\n\r\n";
        RawPeer client = client(upload ? POST + length : GET);
        RawPeer origin = accept();
        origin.head();
        if (!upload) {
            origin.send(OK + length);
            client.head();
        }
        FutureTask<Void> flood = floodUntilStalled(upload ? client : origin);
        assertTrue(allocator.stats().usedBytes() < 4 << 20, allocator.stats()::toString);
        (upload ? origin : client).socket().getInputStream().skipNBytes(FLOOD_BYTES);
        flood.get();
        if (upload) {
            origin.send(EMPTY_OK);
        }
        awaitIdle(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {CHUNKED + "1\r\na\r\n", "Content-Length: 2\r\n\r\na"})
    void aCutMessageArrivesCut(String unfinished) throws Exception {
        RawPeer downloading = client(GET);
        accept().expectHead(GET).send(OK + unfinished).close();
        assertEquals(OK + unfinished, downloading.rest());

        RawPeer uploading = client(POST + unfinished);
        RawPeer origin = accept().expect(POST + unfinished);
        uploading.close();
        assertThrows(SocketException.class, origin::rest);
    }

    @Test
    void aResetIsNotTakenForTheEndOfABodyThatRunsUntilTheClose() throws Exception {
        RawPeer client = client(GET);
        RawPeer origin = accept().expectHead(GET).send(OK + "\r\na");
        client.expectHead(OK + CHUNKED).expect("1\r\na\r\n");
        origin.reset();
        assertEquals("", client.rest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", OK + CHUNKED})
    void aClientThatLeavesTakesTheOriginsConnectionWithIt(String begun) throws Exception {
        RawPeer client = client(GET);
        RawPeer origin = accept().expectHead(GET).send(begun);
        client.reset();
        assertThrows(SocketException.class, origin::rest);
    }

    @Test
    void aClientThatLeavesWhileItWaitsForAConnectionGivesUpItsPlace() throws Exception {
        pool = ChannelPool.builder(origins, listenerAddress)
                .maxConnections(1)
                .maxWaiters(1)
                .build();
        RawPeer first = client(GET);
        RawPeer origin = accept().expectHead(GET);
        RawPeer waiting = client(GET);
        awaitCondition(() -> pool.stats().waiters() == 1);
        assertEquals(503, client(GET).status());
        waiting.reset();
        awaitCondition(() -> pool.stats().waiters() == 0);
        origin.send(EMPTY_OK);
        first.expectHead(EMPTY_OK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"end", "reset", "408"})
    void anIdempotentRequestOutlivesPooledConnectionsThatWereJustClosed(String how) throws Exception {
        List<RawPeer> clients = List.of(client(GET), client(GET));
        List<RawPeer> pooled = List.of(accept().expectHead(GET), accept().expectHead(GET));
        for (int i = 0; i < 2; i++) {
            pooled.get(i).send(EMPTY_OK);
            awaitIdle(i + 1);
        }
        RawPeer client = clients.getFirst().expectHead(EMPTY_OK).send(GET);
        RawPeer stale = pooled.getLast().expectHead(GET);
        switch (how) {
            case "end" -> stale.close();
            case "reset" -> stale.reset();
            default ->
                stale.send("HTTP/1.1 408 Idle\r\nConnection: close\r\n\r\n").close();
        }
        accept().expectHead(GET).send(EMPTY_OK);
        client.expectHead(EMPTY_OK);
    }

    @Test
    void aRequestThatMakesTheOriginHangUpIsSentOnlyTwice() throws Exception {
        RawPeer client = client(GET + GET);
        accept().expectHead(GET).send(EMPTY_OK).expectHead(GET).close();
        accept().expectHead(GET).close();
        assertEquals(502, client.expectHead(EMPTY_OK).status());
        assertEquals(2, pool.stats().connects());
    }

    @Test
    void anUpgradedConnectionLeavesItsPlaceInThePool() throws Exception {
        pool = ChannelPool.builder(origins, listenerAddress).maxConnections(1).build();
        String request = "GET / HTTP/1.1\r\nHost: h\r\n" + UPGRADE;
        String response = "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE;
        RawPeer upgraded = client(request);
        RawPeer origin = accept().expectHead(request).send(response);
        upgraded.expectHead(response);
        RawPeer next = client(GET);
        accept().expectHead(GET).send(EMPTY_OK);
        next.expectHead(EMPTY_OK);
        upgraded.send("still");
        origin.expect("still");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                POST + "Content-Length: 0\r\n\r\n|",
                "PUT / HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\na|",
                GET + "|HTTP/1.1 2",
                GET + "|nonsense\r\n"
            })
    void noOtherRequestIsSentTwice(String requestAndAnswer) throws Exception {
        String[] parts = requestAndAnswer.split("\\|", -1);
        RawPeer client = client(GET + parts[0]);
        accept().expectHead(GET).send(EMPTY_OK).expect(parts[0]).send(parts[1]).close();
        assertEquals(502, client.expectHead(EMPTY_OK).status());
        assertEquals(1, pool.stats().connects());
    }

    @Test
    void aFailedExchangeLeavesTheClientsConnectionUsable() throws Exception {
        RawPeer client = client(GET + GET);
        accept().expectHead(GET).close();
        assertEquals(502, client.status());
        accept().expectHead(GET).send(EMPTY_OK);
        client.expect("Bad Gateway\n").expectHead(EMPTY_OK);
    }

    @Test
    void anOriginThatIsDownGives502AndEndsAnUpload() throws Exception {
        listener.close();
        String answer = client(POST + "Expect: 100-continue\r\n" + CHUNKED).rest();
        assertTrue(answer.startsWith("HTTP/1.1 502 ") && answer.contains("Connection: close"), answer);
    }

    @Test
    void aSilentOriginGives504WhetherOrNotItAccepts() throws Exception {
        codec.headTimeout(Duration.ofMillis(50));
        assertEquals(504, client(GET).status());
        stopAnsweringConnects();
        pool = ChannelPool.builder(
                        origins.option(ChannelOption.CONNECT_TIMEOUT, Duration.ofMillis(50)), listenerAddress)
                .build();
        assertEquals(504, client(GET).status());
    }

    @Test
    void whatIsRefusedNeverReachesTheOrigin() throws Exception {
        assertEquals(501, client("CONNECT h:1 HTTP/1.1\r\nHost: h:1\r\n\r\n").status());
        assertEquals(
                403,
                client(POST.replace("/ ", "/forbidden ") + "Content-Length: 1\r\n\r\na")
                        .status());
        assertEquals(new ChannelPool.Stats(0, 0, 0, 0, 0, 0, 0), pool.stats());
    }

    @Test
    void aDrainLetsTheExchangeFinish() throws Exception {
        RawPeer client = client(GET);
        RawPeer origin = accept().expectHead(GET);
        var told = new CountDownLatch(1);
        front.pipeline().addLast(new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                told.countDown();
            }
        });
        front.drain(Duration.ofSeconds(30));
        told.await();
        origin.send(EMPTY_OK);
        assertEquals(OK + "Content-Length: 0\r\nConnection: close\r\n\r\n", client.rest());
    }

    @Test
    void aClientCannotHaveItsHostReplacedByTheOriginsOwn() throws Exception {
        client("GET / HTTP/1.1\r\nHost: h\r\nConnection: HOST\r\n\r\n");
        accept().expectHead(GET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2c", "H2C/1", "h2", "HTTP/2.0", "TLS/1.2"})
    void anUpgradeThatWouldCarryRequestsPastTheProxyIsNotOffered(String protocol) throws Exception {
        client("GET / HTTP/1.1\r\nHost: h\r\n" + UPGRADE.replace("chat", protocol));
        accept().expectHead(GET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Upgrade: h2c\r\n", "Upgrade: other\r\n"})
    void a101ToAProtocolThatWasNotOfferedLinksNothing(String upgrade) throws Exception {
        String request = "GET / HTTP/1.1\r\nHost: h\r\n" + UPGRADE;
        RawPeer client = client(request + GET.replace("/ ", "/forbidden "));
        accept().expectHead(request).send("HTTP/1.1 101 x\r\nConnection: upgrade\r\n" + upgrade + "\r\n");
        assertEquals(502, client.status());
        assertEquals(403, client.expect("Bad Gateway\n").status());
    }

    @Test
    void anUpgradeThatIsAcceptedBeforeItsBodyHasComeLosesNothing() throws Exception {
        String request = POST + "Content-Length: 4\r\n" + UPGRADE;
        String response = "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE;
        RawPeer client = client(request + "bo");
        RawPeer origin = accept().expectHead(request).expect("bo").send(response + "first");
        client.expectHead(response).send("dy, next");
        origin.expect("dy, next");
        client.expect("first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nine", "1\r\nContent-Length: 2"})
    void aBadLengthDoesNotPassOnA304(String length) throws Exception {
        RawPeer client = client(GET);
        accept().expectHead(GET).send("HTTP/1.1 304 x\r\nContent-Length: " + length + "\r\n\r\n");
        assertEquals(502, client.status());
    }

    @Test
    void aClientThatResetsBehindManyWaitingRequestsGivesItsConnectionUp() throws Exception {
        RawPeer client = client(GET.repeat(3000));
        RawPeer origin = accept().expectHead(GET).send(OK + "Content-Length: " + FLOOD_BYTES + "\r\n\r\n");
        floodUntilStalled(origin);
        client.reset();
        awaitCondition(() -> pool.stats().leased() == 0 && !front.isOpen());
    }

    private void awaitIdle(int connections) throws InterruptedException {
        awaitCondition(() -> pool.stats().idle() == connections);
    }

    /** Sends far more than the sockets can hold, and returns once that has stood still for a while. */
    private static FutureTask<Void> floodUntilStalled(RawPeer sender) throws InterruptedException {
        var sent = new AtomicInteger();
        var flood = new FutureTask<Void>(() -> {
            for (var block = new byte[1 << 16]; sent.get() < FLOOD_BYTES; sent.addAndGet(block.length)) {
                sender.socket().getOutputStream().write(block);
            }
            return null;
        });
        Thread.startVirtualThread(flood);
        for (int before = 0; before == 0 || sent.get() != before; Thread.sleep(100)) {
            before = sent.get();
        }
        assertTrue(sent.get() < FLOOD_BYTES);
        return flood;
    }
}
