package io.reactor.channel.spi;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import io.reactor.channel.Transfer;
import io.reactor.channel.internal.TransferSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A regular file that has been looked at, and that is opened by name later. All methods block.
 *
 * @param root a folder below which no link may be followed on the way to the file, or null
 */
public record NamedFile(Path path, @Nullable Path root, BasicFileAttributes attributes) {
    public static NamedFile of(Path path) throws IOException {
        return new NamedFile(path, null, regular(path, Files.readAttributes(path, BasicFileAttributes.class)));
    }

    /**
     * Finds a file that stays under the root, however links and folders there are changed from now on.
     *
     * @param root a real path
     * @param name may lead through links, if it ends up under the root
     */
    public static NamedFile under(Path root, Path name) throws IOException {
        Path path = name.toRealPath();
        if (!path.startsWith(root) || path.equals(root)) {
            throw new IOException(name + " is not under " + root);
        }
        try (DirectoryStream<Path> folder = openFolderOf(path, root)) {
            return new NamedFile(path, root, regular(path, attributesIn(folder, path)));
        }
    }

    public Transfer transfer(long offset, long length) {
        return TransferSource.transferOf(this, offset, length);
    }

    /** Only for a file of the default file system. */
    public FileChannel openChannel() throws IOException {
        // The JDK cannot open a FIFO without waiting for a writer.
        checkNotReplaced();
        return root == null ? FileChannel.open(path) : (FileChannel) openUnder(root);
    }

    public InputStream openStream() throws IOException {
        checkNotReplaced();
        boolean mayHaveLinks = root != null && path.getFileSystem() == FileSystems.getDefault();
        return mayHaveLinks ? Channels.newInputStream(openChannel()) : Files.newInputStream(path);
    }

    /** Call it just after opening the file. The length, and whatever else was said of it, would not fit another. */
    public void checkNotReplaced() throws IOException {
        if (!Objects.equals(of(path).attributes.fileKey(), attributes.fileKey())) {
            throw new IOException(path + " was replaced before it was sent");
        }
    }

    private SeekableByteChannel openUnder(Path top) throws IOException {
        try (DirectoryStream<Path> folder = openFolderOf(path, top)) {
            return folder instanceof SecureDirectoryStream<Path> secure
                    ? secure.newByteChannel(path.getFileName(), Set.of(READ, NOFOLLOW_LINKS))
                    : FileChannel.open(path, READ, NOFOLLOW_LINKS);
        }
    }

    private static DirectoryStream<Path> openFolderOf(Path file, Path root) throws IOException {
        DirectoryStream<Path> folder = openFolder(root);
        for (int depth = root.getNameCount() + 1; depth < file.getNameCount(); depth++) {
            try (DirectoryStream<Path> parent = folder) {
                folder = openChild(parent, file.getRoot().resolve(file.subpath(0, depth)));
            }
        }
        return folder;
    }

    /**
     * Opens it by name, and then checks that what was opened is the parent's own entry. The JDK's relative open would
     * wait on a FIFO, and close a descriptor twice on a regular file.
     */
    private static DirectoryStream<Path> openChild(DirectoryStream<Path> parent, Path path) throws IOException {
        DirectoryStream<Path> child = openFolder(path);
        try {
            BasicFileAttributes entry = attributesIn(parent, path);
            BasicFileAttributes opened = child instanceof SecureDirectoryStream<Path> secure
                    ? secure.getFileAttributeView(BasicFileAttributeView.class).readAttributes()
                    : entry;
            if (!entry.isDirectory() || !Objects.equals(entry.fileKey(), opened.fileKey())) {
                throw new IOException(path + " was replaced");
            }
            return child;
        } catch (Throwable e) {
            child.close();
            throw e;
        }
    }

    /** With the dot, anything but a folder is an error at once. */
    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    private static DirectoryStream<Path> openFolder(Path path) throws IOException {
        return Files.newDirectoryStream(path.resolve("."));
    }

    private static BasicFileAttributes attributesIn(DirectoryStream<Path> folder, Path entry) throws IOException {
        return folder instanceof SecureDirectoryStream<Path> secure
                ? secure.getFileAttributeView(entry.getFileName(), BasicFileAttributeView.class, NOFOLLOW_LINKS)
                        .readAttributes()
                : Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
    }

    private static BasicFileAttributes regular(Path path, BasicFileAttributes attributes) throws IOException {
        if (!attributes.isRegularFile()) {
            throw new IOException(path + " is not a regular file");
        }
        return attributes;
    }
}
