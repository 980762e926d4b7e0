package io.reactor.http;

import static io.reactor.http.Connection.OK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.http.tunnel.TunnelServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tunnel's server, with the test as its client and its target. */
class TunnelServerTest extends RawNetwork {
    private final List<InetSocketAddress> asked = new CopyOnWriteArrayList<>();
    private final TunnelServer tunnels =
            TunnelServer.allowing((_, target) -> asked.add(target) && target.equals(listenerAddress));

    @Test
    void theAnswerHasNoFramingAndAllElseIsTunnelDataWithItsHalfClose() throws Exception {
        start(tunnels);
        RawPeer client = client(connect("") + Connection.GET);
        client.socket().shutdownOutput();
        RawPeer target = accept().send("220 first");
        assertEquals(Connection.GET, target.rest());
        target.send(" last").close();
        assertEquals(OK + "\r\n220 first last", client.rest());
    }

    @Test
    void aResetCrossesTheTunnel() throws Exception {
        start(tunnels);
        RawPeer client = client(connect("")).expectHead(OK + "\r\n");
        accept().reset();
        assertThrows(SocketException.class, client::rest);
    }

    @Test
    void theApplicationDecidesBeforeAnyLookupAndWhatFollowsARefusalIsNotRead() throws Exception {
        start(tunnels);
        for (String target : List.of("localhost:1", "[::1]:2", "127.1:3")) {
            String answer = client(connectTo(target, "") + Connection.GET).rest();
            assertTrue(answer.startsWith("HTTP/1.1 403 ") && answer.endsWith("\r\n\r\nForbidden\n"), answer);
        }
        assertEquals(
                List.of(
                        InetSocketAddress.createUnresolved("localhost", 1),
                        new InetSocketAddress(InetAddress.ofLiteral("::1"), 2),
                        new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 3)),
                asked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"h", "h:0", "h:65536", "::1:80", "[h]:80", "[1]:80", "[::1%lo]:80", "u@h:80", "h%41:80", "/:80"})
    void aMalformedTargetGets400(String target) throws Exception {
        start(tunnels);
        assertEquals(400, client(connectTo(target, "")).status());
        assertEquals(List.of(), asked);
    }

    @Test
    void credentialsComeBeforeTheTarget() throws Exception {
        start(tunnels.basicAuth((user, password) -> user.equals("a") && password.equals("b:\u00a3")));
        for (String wrong : List.of("", "Basic", "Basic !", "Basic YQ==", "Basic YTpi", "Bearer YTpiOsKj")) {
            String head =
                    client(connect("Proxy-Authorization: " + wrong + "\r\n")).head();
            assertTrue(head.startsWith("HTTP/1.1 407 ") && head.contains("Proxy-Authenticate: Basic "), head);
        }
        assertEquals(407, client(connect("")).status());
        assertEquals(List.of(), asked);
        assertEquals(
                200, client(connect("Proxy-Authorization: basic  YTpiOsKj\r\n")).status());
    }

    @Test
    void aTargetThatIsSilentGives504AndOneThatIsDown502() throws Exception {
        start(tunnels.connectingWith(
                new Bootstrap(loops).option(ChannelOption.CONNECT_TIMEOUT, Duration.ofMillis(200))));
        stopAnsweringConnects();
        assertEquals(504, client(connect("")).status());
        listener.close();
        assertEquals(502, client(connect("")).status());
    }

    @Test
    void aClientThatLeavesStopsTheConnect() throws Exception {
        var outgoing = new CompletableFuture<Channel>();
        start(tunnels.connectingWith(new Bootstrap(loops).pipeline(pipeline -> outgoing.complete(pipeline.channel()))));
        stopAnsweringConnects();
        RawPeer client = client(connect(""));
        Channel connecting = outgoing.get();
        client.reset();
        connecting.closeFuture().await(Duration.ofSeconds(20));
    }

    @Test
    void otherRequestsPassOn() throws Exception {
        start(tunnels);
        assertEquals(OK + "Content-Length: 1\r\n\r\n/", exchange(Connection.GET));
    }

    @Test
    void curlGetsThroughAfterAChallenge() throws Exception {
        answer((ctx, _) -> ctx.write(HttpResponse.text(200, "behind")));
        String url = url("/");
        start(TunnelServer.allowing((_, target) -> url.contains(":" + target.getPort()))
                .basicAuth(String::equals));
        assertEquals(
                "behind",
                run("curl", "-q", "-sS", "--noproxy", "", "-p", "-x", url(""), "--proxy-anyauth", "-U", "a:a", url));
    }

    @Test
    void credentialsWithAControlCharacterNeverReachTheCheck() throws Exception {
        start(tunnels.basicAuth((_, _) -> true));
        String pair = Base64.getEncoder().encodeToString(new byte[] {'a', '\n', ':', 'b'});
        assertEquals(
                407,
                client(connect("Proxy-Authorization: Basic " + pair + "\r\n")).status());
    }

    private void start(TunnelServer server) throws InterruptedException {
        serve(pipeline -> pipeline.addLast(HttpServerCodec.create(
                exchange -> exchange.addLast(server.newHandler(), Connection.answeringWithTarget()))));
    }

    private String connect(String headers) {
        return connectTo("127.0.0.1:" + listenerAddress.getPort(), headers);
    }

    private static String connectTo(String target, String headers) {
        return "CONNECT " + target + " HTTP/1.1\r\nHost: h\r\n" + headers + "\r\n";
    }
}
