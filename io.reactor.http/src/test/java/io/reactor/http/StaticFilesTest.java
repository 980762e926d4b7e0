package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.http.internal.HttpDate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StaticFilesTest extends Network {
    private static final String MODIFIED = "Sun, 06 Nov 1994 08:49:37 GMT";
    private static final String EARLIER = "Sun, 06 Nov 1994 08:49:36 GMT";

    private Path root;
    private Path secret;

    @BeforeEach
    void serveFiles(@TempDir Path directory) throws Exception {
        root = Files.createDirectory(directory.resolve("root"));
        secret = Files.writeString(
                Files.createDirectory(directory.resolve("root-sibling")).resolve("secret"), "secret");
        Files.setLastModifiedTime(
                Files.writeString(root.resolve("ten.txt"), "0123456789"), FileTime.from(HttpDate.parse(MODIFIED)));
        Files.writeString(Files.createDirectory(root.resolve("a b")).resolve("index.html"), "index");
        Files.writeString(Files.createDirectory(root.resolve(".well-known")).resolve("known"), "known");
        Files.writeString(root.resolve(".hidden"), "hidden");
        Files.createSymbolicLink(root.resolve("in"), Path.of("ten.txt"));
        Files.createSymbolicLink(root.resolve("out"), secret);
        Files.createSymbolicLink(root.resolve("up"), secret.getParent());
        Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
        StaticFiles files = StaticFiles.of(Files.createSymbolicLink(directory.resolve("link"), root));
        serve(pipeline -> pipeline.addLast(
                HttpServerCodec.builder().compression(true).build(exchange -> exchange.addLast(files))));
    }

    @ParameterizedTest
    @CsvSource({
        "/ten.txt?x,0123456789",
        "/in,0123456789",
        "/a%20b/,index",
        "/.well-known/known,known",
        "http://h/ten.txt,0123456789"
    })
    void findsFiles(String target, String content) throws IOException {
        assertEquals("200 " + content, statusAndBody(get(target, "")));
    }

    @Test
    void servesNothingOutsideOrHidden() throws IOException {
        String missing = get("/missing", "");
        assertEquals("404 Not Found\n", statusAndBody(missing));
        for (String target : List.of(
                "/../root-sibling/secret",
                "/%2e%2e/root-sibling/secret",
                "/a%20b/..%2f..%2froot-sibling%2fsecret",
                "/..%5croot-sibling%5csecret",
                "/" + secret,
                "/" + secret.toString().replace("/", "%2F"),
                "/out",
                "/up/secret",
                "/up",
                "/loop",
                "/.hidden",
                "/ten.txt%00",
                "/ten.txt/",
                "/",
                "/.well-known",
                "/" + "n".repeat(5000))) {
            assertEquals(missing, get(target, ""), target);
        }
    }

    @Test
    void redirectsToADirectorysIndexAndRefusesOtherMethods() throws IOException {
        assertEquals("./a%20b/?q", header(get("/a%20b?q", ""), "Location"));
        assertEquals("GET, HEAD", header(exchange(Connection.POST + "\r\n"), "Allow"));
    }

    @ParameterizedTest
    @CsvSource({
        "a.html,text/html; charset=utf-8",
        "a.CSS,text/css; charset=utf-8",
        "a.mjs,text/javascript; charset=utf-8",
        "a.json,application/json",
        "a.svg,image/svg+xml",
        "a.wasm,application/wasm",
        "a.unknown,application/octet-stream",
        "html,application/octet-stream"
    })
    void namesTheType(String name, String type) throws IOException {
        Files.createFile(root.resolve(name));
        assertEquals(type, header(get("/" + name, "Range: bytes=0-"), "Content-Type"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bytes=2-4|206 234|bytes 2-4/10",
                "bytes=7-|206 789|bytes 7-9/10",
                "bytes=-2|206 89|bytes 8-9/10",
                "bytes=-99|206 0123456789|bytes 0-9/10",
                "bytes=9-99999999999999999999|206 9|bytes 9-9/10",
                "bytes=10-|416|bytes */10",
                "bytes=-0|416|bytes */10",
                "bytes=4-2|200 0123456789|",
                "bytes=0-1,3-4|200 0123456789|",
                "lines=1-2|200 0123456789|",
                "bytes=-|200 0123456789|"
            })
    void sendsRanges(String range, String expected, String contentRange) throws IOException {
        String response = get("/ten.txt", "Range: " + range);
        assertEquals(expected, statusAndBody(response).strip());
        assertEquals(contentRange, header(response, "Content-Range"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "If-None-Match: \"x\", TAG|304",
                "If-None-Match: W/TAG|304",
                "If-None-Match: *|304",
                "If-None-Match: \"x\" & If-Modified-Since: " + MODIFIED + "|200",
                "If-Modified-Since: " + MODIFIED + "|304",
                "If-Modified-Since: " + EARLIER + "|200",
                "If-Modified-Since: never|200",
                "If-Match: TAG & If-Unmodified-Since: " + EARLIER + "|200",
                "If-Match: W/TAG|412",
                "If-Unmodified-Since: " + EARLIER + "|412",
                "If-Unmodified-Since: " + MODIFIED + "|200",
                "Range: bytes=1- & If-Range: TAG|206",
                "Range: bytes=1- & If-Range: " + MODIFIED + "|206",
                "Range: bytes=1- & If-Range: W/TAG|200",
                "Range: bytes=1- & If-Range: " + EARLIER + "|200"
            })
    void obeysConditions(String conditions, String status) throws IOException {
        String tag = header(get("/ten.txt", ""), "ETag");
        assertEquals(
                status,
                statusAndBody(get("/ten.txt", conditions.replace("TAG", tag).replace(" & ", "\r\n")))
                        .substring(0, 3));
    }

    @Test
    void pipelinedHeadAndGetOfALargeFileAgree() throws IOException {
        byte[] content = randomBytes(5 << 20);
        Files.write(root.resolve("large.txt"), content);
        String request = " /large.txt HTTP/1.1\r\nHost: h\r\nAccept-Encoding: gzip\r\n\r\n";
        String all = exchange("HEAD" + request + "GET" + request + "HEAD" + request);
        String head = all.substring(0, all.indexOf("\r\n\r\n") + 4);
        assertEquals("5242880", header(head, "Content-Length"));
        assertArrayEquals(
                (head + head + new String(content, ISO_8859_1) + head).getBytes(ISO_8859_1), all.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"//ten.txt", "//a%20b", "/a%20b//", "/a%20b//index.html"})
    void anEmptySegmentIsNoWayAroundAHandlerThatGuardsAPath(String target) throws IOException {
        assertEquals("404 Not Found\n", statusAndBody(get(target, "")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLinkThatTakesAFilesPlaceBeforeItIsOpenedIsNotFollowed(boolean inChunks) throws Exception {
        Path file = Files.writeString(root.resolve("swapped"), "public");
        StaticFiles files = StaticFiles.of(root);
        serve(pipeline -> pipeline.addLast(
                new Swapping(file, secret, inChunks), HttpServerCodec.create(exchange -> exchange.addLast(files))));
        var received = new ByteArrayOutputStream();
        try (Socket socket = send("GET /swapped HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n")) {
            socket.getInputStream().transferTo(received);
        } catch (SocketException _) {
            // The failed transfer aborts the connection.
        }
        assertTrue(Files.isSymbolicLink(file));
        assertFalse(received.toString(ISO_8859_1).contains("secret"), received::toString);
    }

    /** Puts a link in the file's place as the response's head goes out. */
    private static final class Swapping extends ChannelHandler {
        private final Path file;
        private final Path target;
        private final boolean inChunks;

        Swapping(Path file, Path target, boolean inChunks) {
            this.file = file;
            this.target = target;
            this.inChunks = inChunks;
        }

        @Override
        public boolean passesTransfer(Transfer transfer) {
            return !inChunks;
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) throws IOException {
            if (!Files.isSymbolicLink(file)) {
                Files.delete(file);
                Files.createSymbolicLink(file, target);
            }
            ctx.write(message, promise);
        }
    }

    private String get(String target, String headers) throws IOException {
        return exchange(
                "GET " + target + " HTTP/1.1\r\nHost: h\r\n" + (headers.isEmpty() ? "" : headers + "\r\n") + "\r\n");
    }

    private static String statusAndBody(String response) {
        return response.substring("HTTP/1.1 ".length(), "HTTP/1.1 200 ".length())
                + response.substring(response.indexOf("\r\n\r\n") + 4);
    }

    private static String header(String response, String name) {
        return response.lines()
                .filter(line -> line.startsWith(name + ": "))
                .map(line -> line.substring(name.length() + 2))
                .findFirst()
                .orElse(null);
    }
}
