package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file that binding a Unix socket made. Left behind, it would make the next bind fail. */
record SocketFile(Path path, @Nullable Object identity) {
    static SocketFile of(UnixDomainSocketAddress bound) throws IOException {
        return new SocketFile(bound.getPath(), identityOf(bound.getPath()));
    }

    /** Leaves alone a file that has taken its place. Call it while the socket is open, which keeps the identity from reuse. */
    void delete() {
        try {
            if (Objects.equals(identity, identityOf(path))) {
                Files.delete(path);
            }
        } catch (IOException e) {
            Logs.of(SocketFile.class).debug("Cannot remove {}", path, e);
        }
    }

    private static @Nullable Object identityOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }
}
