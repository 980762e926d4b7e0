package io.reactor.channel;

import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Logs;
import io.reactor.channel.internal.TransferSource;
import io.reactor.channel.spi.NamedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A message that stands for a region of a file, or for a stream, of any size. Write it like any other message. Until
 * then it belongs to the caller. Making one of a file asks the file system for its size, on the caller's thread.
 *
 * <p>A file goes straight from the system's cache to the socket if every handler on the way
 * {@linkplain ChannelHandler#passesTransfer lets it}. Otherwise, and for a stream, it is read off the loop, and reaches
 * the first handler that must see its bytes as buffers of up to 64 KiB, no faster than the peer takes them. Later writes
 * and a close wait behind it, the close no longer than {@link ChannelOption#CLOSE_TIMEOUT} without progress. If it cannot
 * be read to its end, the write fails and the connection is aborted.
 */
public final class Transfer extends ReferenceCounted {
    private final @Nullable NamedFile file;
    private final @Nullable InputStream stream;
    private final long offset;
    private final long length;
    private @Nullable LongConsumer progressListener;

    private Transfer(@Nullable NamedFile file, @Nullable InputStream stream, long offset, long length) {
        this.file = file;
        this.stream = stream;
        this.offset = offset;
        this.length = length;
    }

    /** Stands for the whole file, at the size that it has now. It is opened when its turn comes. */
    public static Transfer of(Path file) throws IOException {
        var named = NamedFile.of(file);
        return region(named, 0, named.attributes().size());
    }

    /** Stands for this region of the file, which must lie within it. */
    public static Transfer of(Path file, long offset, long length) throws IOException {
        return region(NamedFile.of(file), offset, length);
    }

    /** Stands for the rest of the stream. It takes the stream over, and closes it however the write ends. */
    public static Transfer of(InputStream stream) {
        return new Transfer(null, Objects.requireNonNull(stream, "stream"), 0, -1);
    }

    /** Has the listener told, on the channel's loop, how many of the bytes have been sent so far. */
    public Transfer onProgress(LongConsumer listener) {
        checkLive();
        progressListener = Objects.requireNonNull(listener, "listener");
        return this;
    }

    /** Returns the number of bytes, or -1 for a stream. */
    public long length() {
        return length;
    }

    @Override
    public Transfer keep() {
        super.keep();
        return this;
    }

    /** Returns another transfer of the same region, without the listener. A stream cannot be shared. */
    @Override
    public Transfer share() {
        checkLive();
        if (stream != null) {
            throw new UnsupportedOperationException("A stream can be read only once");
        }
        return new Transfer(file, null, offset, length);
    }

    @Override
    public String toString() {
        return file == null ? "Transfer[stream]" : "Transfer[" + length + " bytes of " + file.path() + "]";
    }

    @Override
    protected void deallocate() {
        InputStream open = stream;
        if (open != null) {
            Thread.startVirtualThread(() -> {
                try {
                    open.close();
                } catch (IOException e) {
                    Logs.of(Transfer.class).warn("Cannot close a stream that was written", e);
                }
            });
        }
    }

    private static Transfer region(NamedFile file, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, file.attributes().size());
        return new Transfer(file, null, offset, length);
    }

    static {
        TransferSource.install(
                Transfer::region,
                transfer -> new TransferSource(
                        transfer.file, transfer.stream, transfer.offset, transfer.length, transfer.progressListener));
    }
}
