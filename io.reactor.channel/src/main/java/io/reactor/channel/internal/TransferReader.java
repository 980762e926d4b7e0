package io.reactor.channel.internal;

import io.reactor.channel.spi.FileSend;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Reads a transfer on a thread of its own, one chunk each time that it is asked. */
final class TransferReader {
    private static final int CHUNK_BYTES = 64 << 10;

    private final TransferSource source;
    private final Receiver receiver;
    private final Semaphore requests = new Semaphore(0);
    private final Thread thread;

    TransferReader(TransferSource source, Receiver receiver) {
        this.source = source;
        this.receiver = receiver;
        // A stream that blocks in the system would keep one of the few threads that carry all virtual ones.
        Thread.Builder builder = source.stream() != null ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        thread = builder.name("reactor-transfer").start(this::readAll);
    }

    /** The last chunk's bytes must have been copied by now. */
    void requestChunk() {
        requests.release();
    }

    void cancel() {
        thread.interrupt();
    }

    private void readAll() {
        Path path = source.path();
        // A stream is closed by its transfer's release.
        try (InputStream file = path == null ? null : source.open()) {
            InputStream in = file != null ? file : source.open();
            long left = path == null ? Long.MAX_VALUE : source.length();
            var bytes = new byte[(int) Math.min(left, CHUNK_BYTES)];
            for (int count = 0; left > 0 && count >= 0; left -= Math.max(count, 0)) {
                requests.acquire();
                count = in.read(bytes, 0, (int) Math.min(left, bytes.length));
                if (count >= 0) {
                    receiver.chunk(bytes, count);
                } else if (path != null) {
                    throw FileSend.shrank(path);
                }
            }
        } catch (Throwable e) {
            receiver.ended(e);
            return;
        }
        receiver.ended(null);
    }

    /** Called on the reading thread. */
    interface Receiver {
        void chunk(byte[] bytes, int length);

        void ended(@Nullable Throwable failure);
    }
}
