package io.reactor.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FileServerTest {
    private static final byte[] LARGE = ExamplesTest.randomBytes(12 << 20);

    private Path root;
    private Path secret;
    private Example example;
    private Example.Listening server;

    @BeforeAll
    @Timeout(600)
    void start(@TempDir Path directory) throws Exception {
        ExamplesTest.build();
        root = Files.createDirectory(directory.resolve("root"));
        Path sibling = Files.createDirectory(directory.resolve("root-sibling"));
        secret = Files.writeString(sibling.resolve("secret"), "secret");
        Files.writeString(Files.createDirectory(root.resolve("sub")).resolve("a b"), "one\ntwo");
        Files.write(root.resolve("large"), LARGE);
        Files.createFile(root.resolve("empty"));
        Files.createSymbolicLink(root.resolve("link-in"), Path.of("sub", "a b"));
        Files.createSymbolicLink(root.resolve("link-out"), secret);
        Files.createSymbolicLink(root.resolve("directory-out"), sibling);
        Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
        Path linkToRoot = Files.createSymbolicLink(directory.resolve("link-to-root"), root);
        example = Example.start("", "file-server --port 0 --root " + linkToRoot);
        server = example.awaitListening();
    }

    @AfterAll
    void stop() {
        example.close();
    }

    @Test
    void repliesComeInOrderAndWholeAfterTheClientHasEndedItsOutput() throws IOException {
        assertEquals(
                "OK 7\none\ntwo" + "ERROR No such file: missing\n" + "OK 0\n" + "OK 7\none\ntwo".repeat(2),
                exchange("sub/a b\nmissing\r\nempty\nlink-in\nsub/../sub/./a b\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "nio"})
    void aFileLargerThanTheSocketBuffersArrivesWhole(String transport) throws IOException {
        try (var own = Example.start("", "file-server --port 0 --transport " + transport + " --root " + root)) {
            assertArrayEquals(
                    ("OK " + LARGE.length + "\n" + new String(LARGE, ISO_8859_1) + "OK 0\n").getBytes(ISO_8859_1),
                    exchange(own.awaitListening(), "large\nempty\n".getBytes(UTF_8)));
        }
    }

    @Test
    void whatIsOutsideOrNoFileLooksMissing() throws IOException {
        for (String path : List.of(
                "../root-sibling/secret",
                "sub/../../root-sibling/secret",
                "../root/empty",
                secret.toString(),
                root.resolve("empty").toString(),
                "link-out",
                "directory-out/secret",
                "loop",
                "sub",
                "")) {
            assertEquals("ERROR No such file: " + path + "\n", exchange(path + "\n"));
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aNameThatIsNotTextDoesNotLeadOutside() throws IOException {
        Path odd = Files.writeString(Path.of(URI.create(root.toUri() + "odd%FF")), "inside");
        Files.createSymbolicLink(root.resolve("link-to-odd"), odd);
        for (String lookAlike : List.of("odd%3F", "odd%EF%BF%BD")) {
            Files.createSymbolicLink(Path.of(URI.create(root.toUri() + lookAlike)), secret);
        }
        assertEquals("OK 6\ninside", exchange("link-to-odd\n"));
    }

    @Test
    void aPathStaysOneLineOfTextInAnError() throws IOException {
        assertEquals(
                "ERROR No such file: é$1\\u{d}OK 5\\u{0}\\u{1b}[2J\\u{2028}\\u{5c}\n",
                exchange("é$1\rOK 5\0\033[2J\u2028\\\n"));
    }

    @Test
    void aBadLineIsTheLastToBeAnswered() throws IOException {
        assertEquals(
                "OK 0\nERROR The text is not valid UTF-8\n",
                new String(exchange(server, "empty\n\377\nempty\n".getBytes(ISO_8859_1)), UTF_8));
        String reply = exchange("x".repeat(5000) + "\nempty\n");
        assertTrue(reply.matches("ERROR .*limit of 4096.*\n"), reply);
    }

    private String exchange(String requests) throws IOException {
        return new String(exchange(server, requests.getBytes(UTF_8)), UTF_8);
    }

    private static byte[] exchange(Example.Listening server, byte[] requests) throws IOException {
        try (Socket socket = server.connect()) {
            socket.getOutputStream().write(requests);
            socket.shutdownOutput();
            return socket.getInputStream().readAllBytes();
        }
    }
}
