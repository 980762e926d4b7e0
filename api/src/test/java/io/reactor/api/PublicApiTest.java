package io.reactor.api;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the library's own modules to the record and the rules. */
class PublicApiTest {
    private static final Path RECORD = Path.of("public-api.txt");
    private static final String PREFACE = """
            # The public API of io.reactor. The build fails if the sources differ from it; api/update rewrites it.
            # A member is public unless it is marked protected, and a type excludes null unless it is marked @Nullable.

            """;

    private static Api api;

    @BeforeAll
    static void readTheLibrary() throws IOException {
        var sources = new HashMap<String, Path>();
        try (var folders = Files.newDirectoryStream(Path.of(".."), "io.reactor.*")) {
            for (Path folder : folders) {
                Path java = folder.resolve("src/main/java");
                if (Files.isDirectory(java)) {
                    // A module's name cannot hold the keyword.
                    sources.put(folder.getFileName().toString().replace(".native.", ".natives."), java);
                }
            }
        }
        api = new Api(sources);
    }

    @AfterAll
    static void close() throws IOException {
        api.close();
    }

    @Test
    void theApiIsAsRecorded() throws IOException {
        String actual = Listing.of(api);
        if (Boolean.getBoolean("api.update")) {
            Files.writeString(RECORD, PREFACE + actual);
        }
        assertNone(
                "The public API differs from api/public-api.txt. If that is meant, run api/update and commit the file.",
                Listing.differences(Files.readString(RECORD), actual));
    }

    @Test
    void noHiddenTypeIsInAnExportedSignature() {
        assertNone("Users cannot name these types.", Rules.hiddenTypesInSignatures(api));
    }

    @Test
    void allThatIsExportedHasJavadoc() {
        assertNone(
                "These need Javadoc. Where it applies, say who owns a message and which thread calls.",
                Rules.withoutJavadoc(api));
    }

    private static void assertNone(String advice, List<String> findings) {
        assertTrue(findings.isEmpty(), () -> advice + "\n" + String.join("\n", findings) + "\n");
    }
}
