package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    /** Runs the program as its reader would, but on a port that the system picks. */
    @Test
    void theServerEchoesLines(@TempDir Path folder) throws Exception {
        String program = Page.read("README.md").blocks("java").getFirst().getLiteral();
        assertTrue(program.contains("\"localhost\", 9000"), program);
        Path source = Files.writeString(folder.resolve("Echo.java"), program.replace("9000", "0"));
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "--class-path",
                        System.getProperty("java.class.path"),
                        source.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            String greeting = CompletableFuture.supplyAsync(
                            () -> server.inputReader(UTF_8).lines().limit(1).collect(Collectors.joining()))
                    .get(50, TimeUnit.SECONDS);
            assertTrue(greeting.startsWith("Listening on "), greeting);
            int port = Integer.parseInt(greeting.substring(greeting.lastIndexOf(':') + 1));
            assertEquals("one\ntwo\n", Example.exchange(port, "one\r\ntwo\n"));
        } finally {
            server.destroyForcibly().waitFor();
        }
    }
}
