package io.reactor.channel.spi;

import io.reactor.base.internal.Logs;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What is left to send of a region of a file. */
public final class FileSend {
    private final NamedFile file;
    private final long start;
    private final long end;
    private final LongConsumer onProgress;
    private long position;
    private @Nullable Closeable opened;

    public FileSend(NamedFile file, long offset, long length, LongConsumer onProgress) {
        this.file = file;
        this.start = offset;
        this.position = offset;
        this.end = offset + length;
        this.onProgress = onProgress;
    }

    public static IOException shrank(Path path) {
        return new EOFException(path + " became shorter while it was being sent");
    }

    public NamedFile file() {
        return file;
    }

    public Path path() {
        return file.path();
    }

    public long position() {
        return position;
    }

    public long remaining() {
        return end - position;
    }

    /** Returns what the back end has opened the file as. */
    public @Nullable Closeable opened() {
        return opened;
    }

    /** The queue closes it when the send ends, also if this throws because it is not the file that was meant. */
    public void setOpened(Closeable source) {
        opened = source;
        try {
            file.checkNotReplaced();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void advance(long bytes) {
        position += bytes;
        onProgress.accept(position - start);
    }

    /** The system reports a fault of the file just as it does one of the socket. Returns null unless the file has one. */
    public @Nullable IOException findReadError() {
        Path path = path();
        if (!Files.isRegularFile(path)) {
            return Files.exists(path) ? new IOException(path + " is not a regular file") : null;
        }
        try (var source = new RandomAccessFile(path.toFile(), "r")) {
            source.seek(position);
            source.read();
            return null;
        } catch (IOException e) {
            return new IOException("Cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    public void close() {
        try {
            if (opened != null) {
                opened.close();
            }
        } catch (IOException e) {
            Logs.of(FileSend.class).debug("Cannot close {}", path(), e);
        }
    }
}
