package io.reactor.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transfer;
import io.reactor.channel.TypedHandler;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpTest {
    private static final long FIVE_GIB = 5L << 30;

    @BeforeAll
    @Timeout(600)
    static void build() throws Exception {
        ExamplesTest.build();
    }

    @Test
    void answersEachOfItsRoutes(@TempDir Path directory) throws Exception {
        Path root = Files.createDirectory(directory.resolve("root"));
        Files.writeString(root.resolve("file"), "inside");
        Files.writeString(directory.resolve("secret"), "outside");
        try (var example = Example.start("", "http --port 0 --root " + root)) {
            Example.Listening server = example.awaitListening();
            assertEquals(
                    "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 13\r\n\r\nHello, World!",
                    exchange(server, "GET /plaintext", "").replaceFirst("Date: .*\r\n", ""));
            assertAnswer(200, "3\r\nabc\r\n0\r\n\r\n", exchange(server, "POST /echo", "abc"));
            assertAnswer(200, "", exchange(server, "POST /echo", ""));
            assertAnswer(200, "inside", exchange(server, "GET /file", ""));
            for (String other : List.of("GET /../secret", "GET /echo", "POST /plaintext", "PUT /file")) {
                assertAnswer(404, "Not Found\n", exchange(server, other, "body"));
            }
        }
    }

    @Test
    void servesNoFilesWithoutARoot() throws Exception {
        try (var example = Example.start("", "http --port 0")) {
            assertAnswer(404, "Not Found\n", exchange(example.awaitListening(), "GET /pom.xml", ""));
        }
    }

    @Test
    @Tag("long")
    @Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void fiveGibibytesGoUpAndDownWithASmallHeap(@TempDir Path root) throws Exception {
        Path file = root.resolve("large");
        try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
            for (long at = 0; at < FIVE_GIB; at += 1 << 26) {
                sparse.seek(at);
                sparse.writeLong(at);
            }
            sparse.setLength(FIVE_GIB);
        }
        var expected = new CRC32();
        try (var content = new CheckedInputStream(Files.newInputStream(file), expected)) {
            content.transferTo(OutputStream.nullOutputStream());
        }
        try (var example = Example.start("-Xmx64m", "http --port 0 --root " + root);
                var loops = EventLoopGroup.create()) {
            var download = new Download();
            Channel client = new Bootstrap(loops)
                    .pipeline(pipeline -> pipeline.addLast(
                            HttpClientCodec.builder().streamIf(_ -> true).buildHttp1(), download))
                    .connect("127.0.0.1", example.awaitListening().port())
                    .await();
            client.write(HttpRequest.of("POST", "/echo")
                    .header("Content-Length", Long.toString(FIVE_GIB))
                    .streamed());
            client.write(Transfer.of(file));
            client.write(HttpEnd.of());
            assertEquals(List.of(FIVE_GIB, expected.getValue()), download.results.take());
            client.write(HttpRequest.get("/large"));
            assertEquals(List.of(FIVE_GIB, expected.getValue()), download.results.take());
        }
    }

    private static String exchange(Example.Listening server, String methodAndTarget, String body) throws IOException {
        try (Socket socket = server.connect()) {
            String head = methodAndTarget + " HTTP/1.1\r\nHost: h\r\nContent-Length: " + body.length() + "\r\n\r\n";
            socket.getOutputStream().write((head + body).getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static void assertAnswer(int status, String body, String answer) {
        assertTrue(answer.startsWith("HTTP/1.1 " + status) && answer.endsWith("\r\n\r\n" + body), answer);
    }

    /** Reports the length and checksum of each body, or what went wrong. */
    private static final class Download extends TypedHandler<Object> {
        final BlockingQueue<Object> results = new LinkedBlockingQueue<>();
        private final CRC32 checksum = new CRC32();
        private long length;

        Download() {
            super(Object.class);
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, Object message) {
            if (message instanceof Buffer piece) {
                length += piece.readableBytes();
                checksum.update(piece.toByteArray());
            } else if (message instanceof HttpEnd) {
                results.add(List.of(length, checksum.getValue()));
                length = 0;
                checksum.reset();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            results.add(cause);
        }
    }
}
