package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.slf4j.simple.SimpleLogger;

/** An application that requires nothing but io.reactor.channel. */
@EnabledOnOs(OS.LINUX)
class ModulePathTest {
    static final String GRANT = "--enable-native-access=io.reactor.natives.posix";
    static final String MAIN = "--module=com.example.echo/com.example.echo.Echo";

    private static Path lib;

    @BeforeAll
    static void build() throws Exception {
        lib = Repository.withWorkingTree().build(Path.of("modular")).resolve("lib");
    }

    @Test
    void itFindsTheNativeTransportAndPrintsNothing() throws Exception {
        assertEquals(List.of(), echo("epoll", GRANT, "-p", lib, MAIN));
    }

    @Test
    void withoutAccessOneLineNamesTheFlag() throws Exception {
        assertOneLine(echo("nio", "-p", lib, MAIN), "INFO ", GRANT);
    }

    @Test
    void withoutTheModuleOneLineNamesIt() throws Exception {
        String others = jarsWithout(lib, "native");
        assertOneLine(
                echo("nio", "-p", others, MAIN),
                "INFO ",
                "io.reactor.natives.linux (artifact io.reactor.native.linux) is missing; "
                        + "add it (for jlink, also to --add-modules) and start Java with " + GRANT);
        assertOneLine(echo("nio", "-Dos.name=Mac OS X", "-p", others, MAIN), "INFO ", "Mac OS X does not have it");
    }

    @Test
    void aNativeModuleOnTheClassPathGivesOneLineThatSaysWhereItBelongs() throws Exception {
        assertOneLine(
                echo("nio", "-p", jarsWithout(lib, "native"), "-cp", lib.resolve("*"), MAIN),
                "INFO ",
                "on the module path");
    }

    @Test
    void aLoggingProviderGetsTheLine() throws Exception {
        Path provider = Path.of(SimpleLogger.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assertOneLine(echo("nio", "-p", lib + File.pathSeparator + provider, MAIN), "[main] INFO ", GRANT);
    }

    @Test
    void aQuietStartStartsNoLogging() throws Exception {
        String loaded = String.join("\n", echo("epoll", "-Xlog:class+init", GRANT, "-p", lib, MAIN));
        assertTrue(loaded.contains("Initializing 'io/reactor/channel/internal/DefaultChannel'"));
        assertEquals(-1, loaded.indexOf("Initializing 'org/slf4j/"));
    }

    static String jarsWithout(Path folder, String word) throws IOException {
        try (Stream<Path> jars = Files.list(folder)) {
            return jars.filter(jar -> !jar.getFileName().toString().contains(word))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
    }

    static void assertOneLine(List<String> lines, String start, String words) {
        assertEquals(1, lines.size(), lines::toString);
        assertTrue(lines.getFirst().startsWith(start) && lines.getFirst().contains(words), lines::toString);
    }

    static List<String> echo(String transport, Object... arguments) throws IOException {
        try (var server = new Server(Command.java(arguments))) {
            Server.Listener listener = server.nextListener();
            assertEquals(transport, listener.using());
            listener.expectEcho();
            return server.stop();
        }
    }
}
