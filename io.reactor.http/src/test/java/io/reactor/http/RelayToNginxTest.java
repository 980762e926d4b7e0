package io.reactor.http;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelPool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reverse proxy between real clients and nginx. */
class RelayToNginxTest extends Network {
    @TempDir
    Path directory;

    private Nginx nginx;
    private ChannelPool pool;

    @BeforeEach
    void startBoth() throws Exception {
        nginx = new Nginx(directory, """
                keepalive_requests 7;
                location /seen { add_trailer Seen $http_host; return 200 "[$http_x_hop][$http_x_end]"; }
                location /brief { keepalive_timeout 1ms; return 200 ok; }
                """);
        var origins = new Bootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(HttpRelay.clientCodec().buildHttp1()));
        pool = ChannelPool.builder(origins, nginx.address).maxConnections(4).build();
        serve(pipeline ->
                pipeline.addLast(HttpRelay.serverCodec().build(exchange -> exchange.addLast(HttpRelay.to(pool)))));
    }

    @AfterEach
    void stopNginx() throws InterruptedException {
        if (nginx != null) {
            nginx.stop();
        }
    }

    @Test
    void curlUploadsAndDownloadsOverOneConnectionToTheOrigin() throws Exception {
        String text = HexFormat.of().formatHex(randomBytes(800_000));
        Path upload = Files.writeString(directory.resolve("upload"), text);
        assertTrue(curl("-i", "-T", upload.toString(), url("/a")).matches("(?s)HTTP/1.1 100 .*HTTP/1.1 201 .*"));
        curl("-T", upload.toString(), "-H", "Transfer-Encoding: chunked", url("/b"));
        assertEquals(text, curl(url("/a")));
        String encoded = curl("-i", "--compressed", url("/b"));
        assertTrue(encoded.contains("Content-Encoding: gzip\r\n") && encoded.endsWith("\r\n\r\n" + text));
        assertEquals(
                "5\r\n[][2]\r\n0\r\nSeen: name\r\n\r\n",
                curl(
                        "--raw",
                        "-H",
                        "Host: name",
                        "-H",
                        "Connection: X-Hop",
                        "-H",
                        "X-Hop: 1",
                        "-H",
                        "X-End: 2",
                        url("/seen")));
        assertEquals(1, pool.stats().connects());
    }

    @Test
    void noRequestFailsWhileTheOriginKeepsClosingConnections() throws Exception {
        String answers = curl("--parallel", "--parallel-immediate", "--parallel-max", "8", url("/brief?[1-500]"));
        assertEquals("ok".repeat(500), answers);
        assertTrue(pool.stats().connects() > 500 / 7, pool.stats()::toString);
    }

    private static String curl(String... arguments) throws Exception {
        return run(Stream.concat(
                        Stream.of("curl", "-q", "--no-progress-meter", "--fail", "--noproxy", "*"),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }
}
