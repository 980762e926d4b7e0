package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that musl has every function that the Linux transports link. */
class MuslTest {
    private static final Pattern LINKED =
            Pattern.compile("(?:new CFunction|\\bfunction|\\.findOrThrow)\\([^\";]*\"(\\w+)\"\\)");

    @Test
    void muslExportsEveryFunctionThatIsLinked() throws Exception {
        Platform.requireLinuxProgram("nm");
        Path musl = library();
        List<String> exported = Programs.run(
                        List.of("nm", "--dynamic", "--defined-only", "--format=just-symbols", musl.toString()))
                .lines()
                .toList();

        Set<String> linked = linkedBy("io.reactor.native.posix", "io.reactor.native.linux");
        assertTrue(linked.containsAll(List.of("syscall", "bind", "recvmmsg", "epoll_wait")), linked::toString);
        exported.forEach(linked::remove);
        assertEquals(Set.of(), linked);
    }

    static Path library() {
        Path musl = Path.of("/lib/ld-musl-" + System.getProperty("os.arch").replace("amd64", "x86_64") + ".so.1");
        Platform.requireOnLinux(Files.exists(musl), "musl is not installed");
        return musl;
    }

    /** From the sources, because functions are looked up on first use, and no run uses them all. */
    private static Set<String> linkedBy(String... modules) throws IOException {
        var names = new TreeSet<String>();
        for (String module : modules) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    LINKED.matcher(Files.readString(file)).results().forEach(match -> names.add(match.group(1)));
                }
            }
        }
        return names;
    }
}
