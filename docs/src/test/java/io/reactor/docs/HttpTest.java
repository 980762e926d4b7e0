package io.reactor.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.ServerBootstrap;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpRelay;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.StaticFiles;
import io.reactor.http.rtsp.RtspCodec;
import io.reactor.http.rtsp.RtspRequest;
import io.reactor.http.rtsp.RtspResponse;
import io.reactor.http.tunnel.TunnelClient;
import io.reactor.http.tunnel.TunnelServer;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpTest extends Example {
    @Test
    void aServerAndAClient() throws Exception {
        // Shown in http.md
        ChannelHandler routes = ChannelHandler.onRead(
                HttpRequest.class,
                (ctx, request) -> ctx.write(
                        request.path().equals("/hello") ? HttpResponse.text(200, "Hello") : HttpResponse.of(404)));
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(HttpServerCodec.create(exchange -> exchange.addLast(routes))))
                .bind(host, port)
                .await();
        // End shown
        aimAt(listener);
        // Shown in http.md
        Channel client = new Bootstrap(loops)
                .pipeline(p -> p.addLast(
                        HttpClientCodec.http1(),
                        ChannelHandler.onRead(HttpResponse.class, (_, response) -> show(response.bodyText()))))
                .connect(host, port)
                .await();
        client.write(HttpRequest.get("/hello"));
        // End shown
        assertShown("Hello");
        assertTrue(exchange(port, "GET /other HTTP/1.0\r\n\r\n").startsWith("HTTP/1.1 404 "));
    }

    @Test
    void aBodyStreamsBack() throws Exception {
        port = serve(p -> {
            // Shown in http.md
            ChannelHandler echo = ChannelHandler.onRead((ctx, message) -> {
                if (message instanceof HttpRequest request) {
                    ctx.write(request.isStreamed() ? HttpResponse.of(200).streamed() : HttpResponse.of(200));
                } else {
                    ctx.write(message); // a piece, or the end
                }
            });
            p.addLast(HttpServerCodec.builder().streamIf(_ -> true).build(exchange -> exchange.addLast(echo)));
            // End shown
        });
        String response = exchange(port, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\nx");
        assertTrue(response.endsWith("\r\n\r\n1\r\nx\r\n0\r\n\r\n"), response);
        assertGets(port, "/", "");
    }

    @Test
    void filesStandBehindRoutes(@TempDir Path root) throws Exception {
        Files.writeString(root.resolve("index.html"), "Home");
        // Shown in http.md
        ChannelHandler health = ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
            if (request.path().equals("/health")) {
                ctx.write(HttpResponse.text(200, "Up"));
            } else {
                ctx.fireChannelRead(request);
            }
        });
        ChannelHandler files = StaticFiles.of(root);
        ServerBootstrap server = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(HttpServerCodec.create(exchange -> exchange.addLast(health, files))));
        // End shown
        aimAt(server.bind(host, 0).await());
        assertGets(port, "/health", "Up");
        assertGets(port, "/", "Home");
    }

    @Test
    void aReverseProxy() throws Exception {
        int originPort = serveTargets();
        // Shown in proxies.md
        var origins = new Bootstrap(loops)
                .pipeline(p -> p.addLast(HttpRelay.clientCodec().buildHttp1()));
        ChannelPool pool = ChannelPool.builder(origins, host, originPort).build();
        ServerBootstrap proxy = new ServerBootstrap(loops)
                .childPipeline(p ->
                        p.addLast(HttpRelay.serverCodec().build(exchange -> exchange.addLast(HttpRelay.to(pool)))));
        // End shown
        try (pool) {
            assertGets(portOf(proxy.bind(host, 0).await()), "/relayed", "/relayed");
        }
    }

    @Test
    void aTunnel() throws Exception {
        int originPort = serveTargets();
        BiPredicate<String, String> accounts = (user, password) -> user.equals("ada") && password.equals("secret");
        // Shown in proxies.md
        TunnelServer tunnels = TunnelServer.allowing(
                        (_, target) -> target.getHostString().equals(host) && target.getPort() == originPort)
                .basicAuth(accounts);
        ServerBootstrap proxy = new ServerBootstrap(loops)
                .childPipeline(
                        p -> p.addLast(HttpServerCodec.create(exchange -> exchange.addLast(tunnels.newHandler()))));
        // End shown
        Channel listener = proxy.bind(host, 0).await();
        int proxyPort = portOf(listener);
        ChannelHandler handler = ChannelHandler.onRead(HttpResponse.class, (_, response) -> show(response.bodyText()));
        // Shown in proxies.md
        TunnelClient tunnel = TunnelClient.via(host, proxyPort).basicAuth("ada", "secret");
        Channel client = new Bootstrap(loops)
                .pipeline(p -> p.addLast(tunnel.newHandler(), HttpClientCodec.http1(), handler))
                .connect(host, originPort)
                .await();
        // End shown
        client.write(HttpRequest.get("/tunnelled"));
        assertShown("/tunnelled");
        assertEquals(listener.localAddress(), client.remoteAddress());
    }

    @Test
    void webSocketEcho() throws Exception {
        // Shown in websocket.md
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(
                        WebSocketServerCodec.create(),
                        ChannelHandler.onRead(WebSocketMessage.class, (ctx, message) -> ctx.write(message))))
                .bind(host, port)
                .await();
        // End shown
        aimAt(listener);
        // Shown in websocket.md
        Channel client = new Bootstrap(loops)
                .pipeline(p -> p.addLast(
                        WebSocketClientCodec.create("/"),
                        ChannelHandler.onRead(WebSocketMessage.class, (_, message) -> show(message.text()))))
                .connect(host, port)
                .await();
        client.write(WebSocketMessage.text("Hello"));
        // End shown
        assertShown("Hello");
    }

    @Test
    void webSocketOrigins() throws Exception {
        port = serve(p -> {
            // Shown in websocket.md
            p.addLast(WebSocketServerCodec.builder()
                    .allowOriginIf(Set.of("https://app.example.com")::contains)
                    .build());
            // End shown
        });
        String handshake = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nOrigin: ";
        assertTrue(exchange(port, handshake + "https://app.example.com\r\n\r\n").startsWith("HTTP/1.1 101 "));
        assertTrue(
                exchange(port, handshake + "https://other.example.com\r\n\r\n").startsWith("HTTP/1.1 403 "));
    }

    @Test
    void rtsp() throws Exception {
        String description = "v=0\r\n";
        port = serve(p -> {
            // Shown in rtsp.md
            p.addLast(
                    RtspCodec.create(),
                    ChannelHandler.onRead(
                            RtspRequest.class,
                            (ctx, request) -> ctx.write(
                                    request.method().equals("DESCRIBE")
                                            ? RtspResponse.to(request, 200).body("application/sdp", description)
                                            : RtspResponse.to(request, 501))));
            // End shown
        });
        String response = exchange(port, "DESCRIBE rtsp://localhost/tone RTSP/1.0\r\nCSeq: 7\r\n\r\n");
        assertTrue(response.startsWith("RTSP/1.0 200 ") && response.endsWith("\r\n\r\n" + description), response);
    }
}
