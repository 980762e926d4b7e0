package io.reactor.examples;

import io.reactor.channel.Transfer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds files by paths that clients sent, and never one outside its directory. */
final class ServedDirectory {
    private final Path root;

    ServedDirectory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new IOException(directory + " is not a directory");
        }
        root = directory.toRealPath();
    }

    /** Blocks. Every refusal is the same null, so that a client cannot learn what exists outside. */
    @Nullable
    Transfer find(String path) {
        try {
            Path relative = Path.of(path).normalize();
            if (relative.getRoot() != null || relative.startsWith("..")) {
                return null;
            }
            Path file = root.resolve(relative).toRealPath();
            return file.startsWith(root) && Files.isReadable(file) ? Transfer.of(file) : null;
        } catch (IOException | InvalidPathException _) {
            return null;
        }
    }
}
