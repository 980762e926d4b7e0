package io.reactor.channel.local;

import io.reactor.channel.spi.MessageSize;
import io.reactor.channel.spi.SendQueue;
import java.util.ArrayDeque;

/** One direction of a local connection, or a listener's backlog: messages on their way between two loops. */
final class Pipe {
    private static final int WINDOW_BYTES = 128 << 10;

    enum End {
        NOT_YET,
        ORDERLY,
        RESET
    }

    private ArrayDeque<Object> messages = new ArrayDeque<>(0);
    private long bytes;
    private End end = End.NOT_YET;
    private boolean readerGone;
    private boolean writerWaiting;

    /** Takes messages while there is room. Returns false if the reader has gone. */
    synchronized boolean fillFrom(SendQueue queue) {
        for (Object message; !readerGone && bytes < WINDOW_BYTES && (message = queue.poll()) != null; ) {
            messages.addLast(message);
            bytes += MessageSize.charged(message);
        }
        writerWaiting = !queue.isEmpty();
        return !readerGone;
    }

    synchronized boolean offer(Object message, int maxCount) {
        return !readerGone && messages.size() < maxCount && messages.add(message);
    }

    /** Exchanges the waiting messages for an empty queue. */
    synchronized Batch take(ArrayDeque<Object> empty) {
        var batch = new Batch(messages, end, writerWaiting);
        messages = empty;
        bytes = 0;
        writerWaiting = false;
        return batch;
    }

    synchronized void end(End how) {
        end = end == End.NOT_YET ? how : end;
    }

    /** Returns the messages that will never be read. */
    synchronized ArrayDeque<Object> abandon() {
        readerGone = true;
        return take(new ArrayDeque<>(0)).messages;
    }

    record Batch(ArrayDeque<Object> messages, End end, boolean writerWaiting) {}
}
