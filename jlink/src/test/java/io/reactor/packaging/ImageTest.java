package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A jlink image, away from where it was built. */
@EnabledOnOs(OS.LINUX)
class ImageTest {
    private static final Path SCRIPT = Path.of("image", "build").toAbsolutePath();

    private static Path image;
    private static WebClient client;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        String output = new Command(SCRIPT, Repository.withWorkingTree().flag()).run();
        assertEquals(1, output.lines().count(), output);
        image = folder.resolve("some where else");
        new Command("cp", "-R", SCRIPT.resolveSibling("target/image"), image).run();
        new Command("rm", "-r", SCRIPT.resolveSibling("target")).run();
        client = new WebClient(folder);
    }

    @Test
    void itsLauncherUsesNativeCodeWithNoFlag() throws Exception {
        try (Server server = client.start(launcher().environment("JAVA_HOME", "/nowhere"))) {
            client.expectNative(server);
            assertEquals(List.of(), server.stop());
        }
    }

    @Test
    void itStartsFromItsCache() throws Exception {
        try (Server server = client.start(launcher().environment("JDK_JAVA_OPTIONS", "-Xlog:class+load"))) {
            server.nextListener();
            assertTrue(server.stop().stream()
                    .anyMatch(line -> line.endsWith(".DefaultChannel source: shared objects file")));
        }
    }

    @Test
    void itsCacheHoldsNoMachineCode() throws Exception {
        try (Server server = client.start(launcher().environment("JDK_JAVA_OPTIONS", "-Xlog:aot+codecache+init"))) {
            server.nextListener();
            assertEquals(
                    List.of(),
                    server.stop().stream()
                            .filter(line -> line.contains("Loaded"))
                            .toList());
        }
    }

    @Test
    void itsLauncherWorksThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(image.resolveSibling("web"), image.resolve("bin/web"));
        try (Server server = client.start(new Command(link))) {
            assertEquals("epoll", server.nextListener().using());
        }
    }

    @Test
    void itHoldsNoMoreOfTheJdkThanItNeeds() throws Exception {
        List<String> fromJdk = new Command(image.resolve("bin/java"), "--list-modules")
                .run()
                .lines()
                .filter(module -> module.startsWith("j"))
                .map(module -> module.replaceFirst("@.*", ""))
                .toList();
        assertEquals(List.of("java.base", "jdk.net"), fromJdk);
    }

    @Test
    void theManualGivesTheCommandThatBuiltIt() throws IOException {
        String command = Manual.block("sh", "--add-modules");
        assertTrue(Files.readString(SCRIPT).contains(command), command);
    }

    private static Command launcher() {
        return new Command(image.resolve("bin/web"));
    }
}
