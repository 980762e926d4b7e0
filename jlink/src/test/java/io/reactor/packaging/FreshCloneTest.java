package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The last commit, as someone who clones it gets it. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class FreshCloneTest {
    @TempDir
    static Path folder;

    private static Repository first;

    @BeforeAll
    static void install() throws Exception {
        first = cloneAndInstall("first", "022", "UTC", "en");
        new Command("rm", "-rf", folder.resolve("first")).run();
    }

    @Test
    void anotherBuildElsewhereGivesTheSameBytes() throws Exception {
        Repository second = cloneAndInstall("second-clone", "002", "Asia/Tokyo", "ja");
        for (String ending : List.of(".jar", ".pom")) {
            assertFalse(first.files(ending).isEmpty());
            assertEquals(first.files(ending), second.files(ending));
            for (Path file : first.files(ending)) {
                assertEquals(
                        -1,
                        Files.mismatch(first.ours().resolve(file), second.ours().resolve(file)),
                        file::toString);
            }
        }
    }

    @Test
    void aNewProjectWorksWithTheManualsDependencies() throws Exception {
        Path project = Files.createDirectory(folder.resolve("new-project"));
        new Command("cp", "-R", "modular/src", project).run();
        String pom = Files.readString(Path.of("modular/pom.xml"));
        Files.writeString(
                project.resolve("pom.xml"),
                pom.substring(0, pom.indexOf("<dependencyManagement>"))
                        + Manual.block("xml", "io.reactor.bom")
                        + pom.substring(pom.indexOf("<build>")));
        Path lib = first.build(project).resolve("lib");

        assertEquals(List.of(), ModulePathTest.echo("epoll", ModulePathTest.GRANT, "-p", lib, ModulePathTest.MAIN));
    }

    private static Repository cloneAndInstall(String name, String umask, String zone, String language)
            throws Exception {
        var repository = new Repository(name);
        String steps = "umask $1 && git clone --quiet \"$2\" $3 && $3/install \"$4\"";
        new Command("sh", "-c", steps, "sh", umask, Repository.PROJECT.toUri(), name, repository.flag())
                .in(folder)
                .environment("TZ", zone)
                .environment("JAVA_TOOL_OPTIONS", "-Duser.language=" + language)
                .run();
        return repository;
    }
}
