package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.FileSend;
import io.reactor.channel.spi.NamedFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The inside of a {@link Transfer}, which users have no need of. */
public record TransferSource(
        @Nullable NamedFile file,
        @Nullable InputStream stream,
        long offset,
        long length,
        @Nullable LongConsumer listener) {
    private static volatile @Nullable Function<Transfer, TransferSource> access;

    private static volatile @Nullable Maker maker;

    public static void install(Maker regions, Function<Transfer, TransferSource> accessor) {
        maker = regions;
        access = accessor;
    }

    public static Transfer transferOf(NamedFile file, long offset, long length) {
        if (maker == null) {
            try {
                MethodHandles.lookup().ensureInitialized(Transfer.class);
            } catch (IllegalAccessException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }
        return Objects.requireNonNull(maker).make(file, offset, length);
    }

    @Nullable
    Path path() {
        return file == null ? null : file.path();
    }

    static TransferSource of(Transfer transfer) {
        return Objects.requireNonNull(access).apply(transfer);
    }

    /** Returns whether the system can open it by its name. */
    boolean isPlainFile() {
        return file != null && Addresses.survivesAsText(file.path());
    }

    /** Blocks. A file is positioned at the region's start. */
    InputStream open() throws IOException {
        if (stream != null) {
            return stream;
        }
        InputStream opened = Objects.requireNonNull(file).openStream();
        try {
            file.checkNotReplaced();
            opened.skipNBytes(offset);
            return opened;
        } catch (IOException e) {
            opened.close();
            throw e instanceof EOFException ? FileSend.shrank(file.path()) : e;
        }
    }

    void reportProgress(long sentBytes) {
        try {
            if (listener != null) {
                listener.accept(sentBytes);
            }
        } catch (Throwable e) {
            Logs.of(TransferSource.class).warn("A progress listener failed", e);
        }
    }

    /** Makes the transfer of a region. */
    public interface Maker {
        Transfer make(NamedFile file, long offset, long length);
    }
}
