package io.reactor.packaging;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A local Maven repository with no io.reactor of the user's. It borrows all else from theirs, through links. */
final class Repository {
    static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
    static final String VERSION = System.getProperty("test.version");

    private static final Path OUTPUT = Path.of(System.getProperty("test.folder"));
    private static final Path USERS = Path.of(System.getProperty("test.userRepository"));

    private static Repository withWorkingTree;

    private final Path folder;

    Repository(String name) throws IOException, InterruptedException {
        folder = OUTPUT.resolve("repositories").resolve(name);
        borrowAllBut("io", USERS, folder);
        borrowAllBut("reactor", USERS.resolve("io"), folder.resolve("io"));
        new Command("rm", "-rf", ours()).run();
    }

    /** Returns one into which the working tree was installed. */
    static synchronized Repository withWorkingTree() throws IOException, InterruptedException {
        if (withWorkingTree == null) {
            var repository = new Repository("working-tree");
            // Apart from the build that is running this test.
            new Command(PROJECT.resolve("install"), repository.flag(), "-Doutput.folder=target/installed").run();
            withWorkingTree = repository;
        }
        return withWorkingTree;
    }

    String flag() {
        return "-Dmaven.repo.local=" + folder;
    }

    /** Returns the folder of the group io.reactor. */
    Path ours() {
        return folder.resolve("io/reactor");
    }

    /** Returns the installed files whose names end so, relative to {@link #ours}. */
    List<Path> files(String ending) throws IOException {
        try (Stream<Path> all = Files.walk(ours())) {
            return all.filter(file -> file.toString().endsWith(ending))
                    .map(ours()::relativize)
                    .sorted()
                    .toList();
        }
    }

    /** Builds a project that is not part of ours, and returns its output folder. */
    Path build(Path project) throws IOException, InterruptedException {
        new Command("rm", "-rf", project.resolve("target")).run();
        new Command("mvn", "--batch-mode", "--quiet", flag(), "package")
                .in(project)
                .run();
        return project.resolve("target");
    }

    private static void borrowAllBut(String kept, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        if (!Files.isDirectory(from)) {
            return;
        }
        try (var entries = Files.newDirectoryStream(from)) {
            for (Path entry : entries) {
                Path link = to.resolve(entry.getFileName());
                if (!entry.endsWith(kept) && !Files.exists(link, NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(link, entry);
                }
            }
        }
    }
}
