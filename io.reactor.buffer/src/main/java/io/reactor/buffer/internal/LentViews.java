package io.reactor.buffer.internal;

import io.reactor.buffer.Buffer.ViewCallback;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Lends a buffer's memory to a callback, one run at a time, until the callback leaves part of a run unused. */
final class LentViews {
    private LentViews() {}

    static <X extends Exception> int read(IndexedBuffer buffer, ViewCallback<X> callback) throws X {
        int total = buffer.readableBytes();
        int done = 0;
        while (done < total) {
            int length = Math.min(total - done, buffer.runAt(buffer.reader));
            int used = lend(runOf(buffer, buffer.reader, length).asReadOnly(), callback);
            buffer.skipBytes(used);
            done += used;
            if (used < length) {
                break;
            }
        }
        return done;
    }

    static <X extends Exception> int write(IndexedBuffer buffer, int total, ViewCallback<X> callback) throws X {
        buffer.ensureWritable(total);
        int done = 0;
        while (done < total) {
            int index = buffer.writer;
            int length = Math.min(total - done, buffer.runAt(index));
            MemorySegment lent = buffer.segmentAt(index);
            // Pooled memory still holds what its last user wrote.
            int used = lend(runOf(buffer, index, length).fill((byte) 0), callback);
            if (buffer.writerIndex() != index || !buffer.segmentAt(index).equals(lent)) {
                throw new IllegalStateException("The callback must write to its view, not change the buffer");
            }
            buffer.writer = index + used;
            done += used;
            if (used < length) {
                break;
            }
        }
        return done;
    }

    private static MemorySegment runOf(IndexedBuffer buffer, int index, int length) {
        return buffer.segmentAt(index).asSlice(buffer.offsetAt(index), length);
    }

    private static <X extends Exception> int lend(MemorySegment run, ViewCallback<X> callback) throws X {
        ByteBuffer view = run.asByteBuffer();
        try {
            callback.accept(view);
            return view.position();
        } finally {
            // A view that is kept by mistake looks empty.
            view.limit(0);
        }
    }
}
