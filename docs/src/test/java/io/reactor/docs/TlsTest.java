package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ServerBootstrap;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Strings;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.HttpVersion;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsHandler;
import io.reactor.tls.TlsIdentity;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends Example {
    private static Path certificateFile;
    private static Path keyFile;

    @BeforeAll
    static void makeACertificateAsThePageSays(@TempDir Path folder) throws Exception {
        boolean hasOpenssl =
                new ProcessBuilder("sh", "-c", "command -v openssl").start().waitFor() == 0;
        assumeTrue(hasOpenssl || System.getenv("CI") != null, "openssl is not installed");
        String command = Page.read("docs/tls.md").blocks("sh").getFirst().getLiteral();
        Process openssl = new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, openssl.waitFor(), output);
        certificateFile = folder.resolve("cert.pem");
        keyFile = folder.resolve("key.pem");
    }

    @Test
    void aServerAndAClient() throws Exception {
        // Shown in tls.md
        TlsContext serverTls = TlsContext.forServer(TlsIdentity.fromPem(certificateFile, keyFile))
                .build();
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(
                        p -> p.addLast(serverTls.newHandler(), ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                .bind(host, port)
                .await();
        // End shown
        aimAt(listener);
        // Shown in tls.md
        TlsContext clientTls = TlsContext.forClient().trust(certificateFile).build();
        Channel client = new Bootstrap(loops)
                .pipeline(p -> p.addLast(
                        clientTls.newHandler(), Strings.stream(UTF_8), ChannelHandler.onRead((_, text) -> show(text))))
                .connect(host, port)
                .await();
        client.write("secret");
        // End shown
        assertShown("secret");
        assertEquals(
                "TLSv1.3",
                client.pipeline()
                        .get(TlsHandler.class)
                        .handshakeFuture()
                        .await()
                        .protocol());
    }

    @Test
    void startTls() throws Exception {
        TlsContext serverTls = TlsContext.forServer(TlsIdentity.fromPem(certificateFile, keyFile))
                .build();
        TlsContext clientTls = TlsContext.forClient().trust(certificateFile).build();
        // Shown in tls.md
        ChannelHandler server = ChannelHandler.onRead(String.class, (ctx, line) -> {
            if (line.equals("STARTTLS")) {
                serverTls.startTlsAsServer(ctx.channel(), "220 Go ahead");
            } else {
                show(line);
            }
        });
        ChannelHandler client = ChannelHandler.onRead(String.class, (ctx, line) -> {
            if (line.startsWith("220 ")) {
                clientTls.startTlsAsClient(ctx.channel(), host);
                ctx.write("encrypted");
            }
        });
        // End shown
        port = serve(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8), server));
        Channel channel = new Bootstrap(loops)
                .pipeline(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8), client))
                .connect(host, port)
                .await();
        channel.write("STARTTLS");
        assertShown("encrypted");
        assertTrue(channel.pipeline().get(TlsHandler.class).handshakeFuture().isSuccess());
    }

    @Test
    void alpnChoosesHttp2() throws Exception {
        TlsIdentity identity = TlsIdentity.fromPem(certificateFile, keyFile);
        ChannelHandler handler = ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
            show(request.version() == HttpVersion.HTTP_2);
            ctx.write(HttpResponse.text(200, "Hello"));
        });
        // Shown in http2.md
        TlsContext serverTls = TlsContext.forServer(identity)
                .applicationProtocols("h2", "http/1.1")
                .build();
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(
                        serverTls.newHandler(), HttpServerCodec.create(exchange -> exchange.addLast(handler))))
                .bind(host, port)
                .await();
        // End shown
        aimAt(listener);
        // Shown in http2.md
        TlsContext clientTls = TlsContext.forClient()
                .trust(certificateFile)
                .applicationProtocols("h2", "http/1.1")
                .build();
        Channel connection = new Bootstrap(loops)
                .pipeline(p -> p.addLast(clientTls.newHandler(), HttpClientCodec.multiplexed()))
                .connect(host, port)
                .await();

        try (HttpResponse response =
                HttpClientCodec.send(connection, HttpRequest.get("/")).await()) {
            show(response.bodyText());
        }
        // End shown
        assertShown("true");
        assertShown("Hello");
    }
}
