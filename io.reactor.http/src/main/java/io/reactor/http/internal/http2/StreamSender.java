package io.reactor.http.internal.http2;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.spi.SendQueue;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Messages;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes frames of what one stream's channel has queued. A message stays queued, and counts, until its last frame. */
final class StreamSender {
    private static final byte[] NO_BYTES = {};

    boolean inLine;
    /** Whether END_STREAM has been written. */
    boolean ended;

    private final Http2Stream stream;
    private final Http2Connection connection;
    private final SendScheduler scheduler;
    private @Nullable SendQueue queue;
    // What the peer has granted beyond its initial window, less what was sent.
    private long creditBytes;
    // Whether the first message is a whole one whose head is out.
    private boolean inWholeBody;
    private boolean needsWindow;

    StreamSender(Http2Stream stream, Http2Connection connection) {
        this.stream = stream;
        this.connection = connection;
        scheduler = connection.scheduler;
    }

    long windowBytes() {
        return connection.initialSendWindowBytes + creditBytes;
    }

    void grant(int bytes) {
        creditBytes += bytes;
        scheduler.add(this);
    }

    void send(SendQueue output) {
        long before = output.sentTotal();
        queue = output;
        needsWindow = false;
        scheduler.offer(this);
        if (output.sentTotal() != before) {
            reportSent();
        }
    }

    void stop() {
        queue = null;
        scheduler.remove(this);
    }

    boolean hasWork() {
        return queue != null && (!needsWindow || windowBytes() > 0);
    }

    boolean canWrite() {
        return hasWork() && (!needsWindow || scheduler.windowBytes > 0);
    }

    void reportSent() {
        stream.results().sent();
    }

    /** Writes the first message, or as much of it as one frame of DATA and the windows allow. */
    void takeTurn() {
        SendQueue output = Objects.requireNonNull(queue);
        Object[] front = scheduler.front;
        boolean endFollows = output.peek(front) == 2 && front[1] instanceof HttpEnd end && !end.hasTrailers();
        Object first = front[0];
        Arrays.fill(front, this);
        needsWindow = false;
        try {
            switch (first) {
                case HttpMessage head -> writeMessage(output, head);
                case Buffer piece -> writePiece(output, piece, endFollows);
                default -> writeEnd(output, (HttpEnd) first);
            }
        } catch (RuntimeException e) {
            // The peer's HPACK table may no longer agree with this side's.
            connection.abort(e);
        }
        if (output.isEmpty()) {
            queue = null;
        }
    }

    /** Ends a tunnel, whose output has no {@link HttpEnd}. */
    void writeEmptyEnd() {
        connection.writer.emptyEnd(stream.id);
        end();
    }

    private void writeMessage(SendQueue output, HttpMessage message) {
        int length = message.isStreamed() ? 0 : message.bodyLength();
        boolean ends = !message.isStreamed() && !(message instanceof HttpResponse response && response.isInterim());
        int allowed = takeWindow(length);
        boolean withHead = !inWholeBody && allowed == length && Messages.array(message).length == length;
        if (!inWholeBody) {
            stream.sendingHead(message);
            byte[] body = withHead ? Messages.array(message) : NO_BYTES;
            connection.writer.headers(stream.id, message, Messages.fields(message), ends && length == 0, body);
        }
        if (allowed > 0 && !withHead) {
            connection.writer.data(stream.id, message.body(), allowed, allowed == length);
        }
        inWholeBody = allowed < length;
        if (!inWholeBody) {
            Ownership.discard(output.poll());
            if (ends) {
                end();
            }
        }
    }

    private void writePiece(SendQueue output, Buffer piece, boolean endFollows) {
        int length = piece.readableBytes();
        if (length == 0) {
            Ownership.discard(output.poll());
            return;
        }
        int allowed = takeWindow(length);
        if (allowed > 0) {
            boolean ends = endFollows && allowed == length;
            int start = piece.readerIndex();
            connection.writer.data(stream.id, piece, allowed, ends);
            piece.readerIndex(start);
            output.advance(allowed);
            if (ends) {
                output.poll();
                end();
            }
        }
    }

    private void writeEnd(SendQueue output, HttpEnd end) {
        output.poll();
        if (end.hasTrailers()) {
            connection.writer.headers(stream.id, null, (Fields) end.trailers(), true, NO_BYTES);
            end();
        } else {
            writeEmptyEnd();
        }
    }

    private int takeWindow(int wanted) {
        int window = Math.clamp(Math.min(windowBytes(), scheduler.windowBytes), 0, Frames.MAX_PAYLOAD_BYTES);
        int allowed = Math.min(wanted, window);
        needsWindow = allowed < wanted;
        if (allowed > 0) {
            creditBytes -= allowed;
            scheduler.windowBytes -= allowed;
            connection.guard.dataSent(allowed);
        }
        return allowed;
    }

    private void end() {
        ended = true;
        stream.outputEnded();
    }
}
