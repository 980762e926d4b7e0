package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial to its end, in an empty folder. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class TutorialProjectTest {
    private static final String IMPORTS = """
            import module java.base;
            import io.reactor.buffer.*;
            import io.reactor.channel.*;
            import io.reactor.channel.testing.*;
            import io.reactor.codec.*;
            import static java.nio.charset.StandardCharsets.UTF_8;
            """;
    private static final String TEST_IMPORTS = """
            import org.junit.jupiter.api.Test;
            import static org.junit.jupiter.api.Assertions.*;
            """;

    @Test
    void mavenRunsItsTests(@TempDir Path project) throws Exception {
        List<String> xml = Manual.blocks("tutorial.md", "xml");
        String pom = xml.getFirst();
        Files.writeString(
                project.resolve("pom.xml"), pom.substring(0, pom.indexOf("  </dependencies>")) + xml.getLast());
        Files.writeString(
                Files.createDirectories(project.resolve("src/main/java")).resolve("Counter.java"),
                IMPORTS + javaStartingWith("record|final class"));
        Files.writeString(
                Files.createDirectories(project.resolve("src/test/java")).resolve("CounterTest.java"),
                IMPORTS + TEST_IMPORTS + "class CounterTest {" + javaStartingWith("@Test") + "}");

        Path target = Repository.withWorkingTree().build(project);

        String report = Files.readString(target.resolve("surefire-reports/CounterTest.txt"));
        assertTrue(report.contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0"), report);
    }

    private static String javaStartingWith(String pattern) throws IOException {
        return Manual.blocks("tutorial.md", "java").stream()
                .filter(code -> code.matches("(?s)(" + pattern + ").*"))
                .collect(Collectors.joining());
    }
}
