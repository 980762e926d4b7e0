package io.reactor.benchmarks.startup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Picks from the JARs that the benchmarks run with. */
final class Jars {
    private Jars() {}

    /** Returns those whose names, without the version, match. */
    static List<Path> named(String pattern) throws IOException {
        List<Path> found = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(jar -> String.valueOf(jar.getFileName()).matches("(" + pattern + ")-\\d.*\\.jar"))
                .sorted()
                .toList();
        if (found.isEmpty()) {
            throw new IOException("No JAR on the class path is named " + pattern);
        }
        return found;
    }

    static double kibibytes(String pattern) throws IOException {
        long bytes = 0;
        for (Path jar : named(pattern)) {
            bytes += Files.size(jar);
        }
        return bytes / 1024.0;
    }
}
