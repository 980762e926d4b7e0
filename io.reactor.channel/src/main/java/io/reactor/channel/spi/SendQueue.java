package io.reactor.channel.spi;

import io.reactor.buffer.internal.ContiguousBuffer;
import org.jspecify.annotations.Nullable;

/** A channel's queued output, as a back end sees it: bytes to gather, or whole messages to take. */
public interface SendQueue {
    boolean isEmpty();

    /**
     * Puts the first buffers in the array and returns how many. They stay the queue's. Their readable bytes are native
     * and do not move until {@link #advance} has passed them, though the last may gain more.
     */
    int gather(ContiguousBuffer[] into);

    /** Returns the file at the front, if there is one. Gathering stops before a file. */
    @Nullable
    FileSend firstFile();

    /** Returns a number that grows whenever the queue moves. */
    long sentTotal();

    /** Puts the first messages in the array, which must be of their type, and returns how many. They stay queued. */
    int peek(Object[] into);

    /** Drops this many bytes from the front. */
    void advance(long bytes);

    /** Takes the first message, for a back end that carries messages. */
    @Nullable
    Object poll();
}
