package io.reactor.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The examples {@code reverse-proxy}, {@code connect-proxy} and {@code get}, in front of servers in this process. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpProxiesTest {
    private static final String CURL = "curl -q -sS --noproxy unused ";

    @TempDir
    static Path folder;

    private static EventLoopGroup loops;
    private static int plainPort;
    private static int tlsPort;

    @BeforeAll
    @Timeout(600)
    static void startServers() throws Exception {
        loops = EventLoopGroup.builder().threads(1).build();
        ExamplesTest.build();
        Programs.run(
                folder,
                "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem");
        TlsContext tls = TlsContext.forServer(
                        TlsIdentity.fromPem(folder.resolve("cert.pem"), folder.resolve("key.pem")))
                .build();
        plainPort = serve(_ -> {});
        tlsPort = serve(pipeline -> pipeline.addLast(tls.newHandler()));
    }

    @AfterAll
    static void stopServers() {
        loops.close();
    }

    @Test
    void theReverseProxyRelaysAndTimesOut() throws Exception {
        try (var proxy = Example.start("", "reverse-proxy --port 0 --timeout 1 --to localhost:" + plainPort)) {
            String url = "http://127.0.0.1:" + proxy.awaitListening().port();
            assertEquals("Gateway Timeout\n", Programs.run(folder, CURL + url + "/silent"));
            assertEquals(
                    "name/a?b".repeat(2),
                    Programs.run(folder, CURL + "-H Host:name -d body " + url + "/a?b " + url + "/a?b"));
        }
    }

    @Test
    void getVerifiesTheTargetsNameThroughTheProxy() throws Exception {
        try (var proxy = Example.start("", "connect-proxy --port 0 --user a:b")) {
            String through = " --trust " + folder.resolve("cert.pem") + " --proxy 127.0.0.1:"
                    + proxy.awaitListening().port();
            String target = "localhost:" + tlsPort + "/a?b";
            assertEquals(new Example.Exit(0, target), get("https://" + target + through + " --proxy-user a:b"));
            assertFails("subject alternative name", "https://127.0.0.1:" + tlsPort + through + " --proxy-user a:b");
            assertFails("answered 407", "https://" + target + through + " --proxy-user a:wrong");
        }
    }

    @Test
    @Tag("long")
    void getFailsUnlessTheStatusIsASuccess() throws Exception {
        assertFails("answered HTTP/1.1 404", "http://127.0.0.1:" + plainPort + "/missing");
    }

    @Test
    @Tag("long")
    void getGoesThroughTinyproxy() throws Exception {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(
                folder.resolve("conf"),
                "Listen 127.0.0.1\nPort " + port + "\nTimeout 30\nBasicAuth a b\nLogLevel Info\n");
        Process tinyproxy = Programs.start(folder, "tinyproxy -d -c conf");
        try {
            assertTrue(tinyproxy.inputReader().lines().anyMatch(line -> line.contains("Accepting connections")));
            String target = "127.0.0.1:" + plainPort;
            assertEquals(
                    new Example.Exit(0, target + "/"),
                    get("http://" + target + " --proxy-user a:b --proxy 127.0.0.1:" + port));
        } finally {
            tinyproxy.destroyForcibly();
        }
    }

    @Test
    void theTunnelProxyAllowsOnlyWhatIsListed() throws Exception {
        try (var proxy = Example.start("", "connect-proxy --port 0 --allow 127.0.0.1:" + plainPort)) {
            Example.Listening server = proxy.awaitListening();
            for (int port : List.of(plainPort, tlsPort)) {
                try (var socket = server.connect()) {
                    socket.getOutputStream()
                            .write(("CONNECT 127.0.0.1:" + port + " HTTP/1.0\r\n\r\n")
                                    .getBytes(StandardCharsets.UTF_8));
                    String start = new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8);
                    assertEquals(port == plainPort ? "HTTP/1.1 200" : "HTTP/1.1 403", start);
                }
            }
        }
    }

    /** The policy alone, so that a fault in it cannot cause a connect. */
    @Test
    void byDefaultOnlyLoopbackIsAllowed() {
        var proxy = new ConnectProxy();
        for (String host : List.of("127.0.0.1", "127.9.9.9", "::1", "192.0.2.1", "2001:db8::1", "0.0.0.0")) {
            assertEquals(
                    host.startsWith("127") || host.equals("::1"),
                    proxy.allows(new InetSocketAddress(InetAddress.ofLiteral(host), 80)),
                    host);
        }
        for (String name : List.of("LocalHost", "localhost.test", "127.0.0.1.test")) {
            assertEquals(!name.endsWith(".test"), proxy.allows(InetSocketAddress.createUnresolved(name, 80)), name);
        }
    }

    /** Starts a server that answers with the host and the target that it was asked for. */
    private static int serve(Consumer<ChannelPipeline> first) throws InterruptedException {
        ChannelHandler answer = ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
            if (!request.path().equals("/silent")) {
                ctx.write(HttpResponse.text(
                        request.path().equals("/missing") ? 404 : 200,
                        request.headers().get("Host") + request.target()));
            }
        });
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(first.andThen(
                        pipeline -> pipeline.addLast(HttpServerCodec.create(exchange -> exchange.addLast(answer)))))
                .bind("127.0.0.1", 0)
                .await();
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private static Example.Exit get(String arguments) throws Exception {
        try (var get = Example.start("", "get " + arguments)) {
            return get.awaitExit();
        }
    }

    private static void assertFails(String words, String arguments) throws Exception {
        Example.Exit exit = get(arguments);
        assertTrue(exit.status() == 1 && exit.output().contains(words), exit::toString);
    }
}
