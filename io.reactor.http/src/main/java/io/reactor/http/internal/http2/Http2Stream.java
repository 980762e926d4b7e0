package io.reactor.http.internal.http2;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.Multiplexer;
import io.reactor.channel.spi.SendQueue;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Messages;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The back end of one stream's channel, which carries HTTP's messages. What arrives during a pause waits here, and its
 * window is not given back until it has been delivered.
 */
final class Http2Stream extends Multiplexer.Stream {
    final StreamSender sender;
    /** Zero until a client's stream has sent its head. */
    int id;

    @Nullable
    Http2Stream nextInBucket;

    @SuppressWarnings("NullAway.Init") // Set as soon as it is made.
    Channel channel;

    boolean isHeadRequest;
    /** Whether the request, or the final response, has arrived. */
    boolean hasHead;
    /** Whether END_STREAM has arrived. */
    boolean peerEnded;
    /** Whether no frame may be sent any more, and those that arrive count for nothing. */
    boolean isReset;

    private final Http2Connection connection;
    private boolean isTunnel;
    private boolean deliversEnd;
    private long bodyBytesLeft = Fields.NO_LENGTH;
    private int windowBytes;
    private int consumedBytes;
    private long progressNanos;
    private boolean receiving;
    private @Nullable Buffer held;
    private @Nullable HttpEnd heldEnd;
    private boolean concluded;
    // Later than END_STREAM, if the application streams a body that its response cannot have.
    private boolean outputShut;
    private boolean closed;

    Http2Stream(Http2Connection connection, int id) {
        super(connection.multiplexer);
        this.connection = connection;
        this.id = id;
        sender = new StreamSender(this, connection);
        windowBytes = connection.http2Limits.streamWindowBytes();
    }

    /** Returns the length that a head declares, or {@link Fields#NO_LENGTH}. */
    static long declaredLength(HttpMessage head, boolean endsStream) throws HttpException {
        long length = Messages.fields(head).contentLength();
        if (endsStream && length > 0) {
            throw HeaderList.malformed("There is a Content-Length, but no body");
        }
        return length;
    }

    // From the connection

    /**
     * Delivers a request or a final response.
     *
     * @param length what its DATA must add up to, or {@link Fields#NO_LENGTH}
     * @param isWhole whether it is known to have no body, even if the stream goes on
     */
    void receiveHead(HttpMessage head, long length, boolean isWhole, boolean endsStream) {
        hasHead = true;
        bodyBytesLeft = length;
        isTunnel = head instanceof HttpRequest request && request.method().equals("CONNECT");
        deliversEnd = !isWhole && !isTunnel && !endsStream;
        noteProgress();
        if (endsStream) {
            notePeerEnded();
        }
        deliver(deliversEnd ? head.streamed() : head);
        if (endsStream && !closed) {
            results().inputEnded();
        }
    }

    /** Delivers an interim response, or the reason why the exchange must fail. */
    void deliver(Object message) {
        if (closed) {
            Ownership.discard(message);
        } else {
            results().received(message);
            results().receiveBatchEnded();
        }
    }

    /** Takes a frame's size from the window, and returns whether that had room for it. */
    boolean admit(int dataBytes, int paddingBytes) {
        windowBytes -= dataBytes + paddingBytes;
        consumedBytes += paddingBytes;
        return windowBytes >= 0;
    }

    /** Counts bytes of the body, and returns whether they agree with its declared length. */
    boolean count(int bytes, boolean isLast) {
        if (bodyBytesLeft == Fields.NO_LENGTH) {
            return true;
        }
        bodyBytesLeft -= bytes;
        return isLast ? bodyBytesLeft == 0 : bodyBytesLeft >= 0;
    }

    /** Takes over a piece of the body, its end, or both. */
    void receiveBody(@Nullable Buffer piece, @Nullable HttpEnd end) {
        if (piece != null) {
            noteProgress();
        }
        if (end != null) {
            notePeerEnded();
        }
        if (held == null && (receiving || piece == null)) {
            deliverBody(piece, end);
            return;
        }
        heldEnd = end;
        if (piece != null) {
            // One buffer of its own, since a slice would pin its whole block, and a peer may send single bytes.
            try (piece) {
                if (held == null) {
                    held = connection.ctx.allocator().allocate(piece.readableBytes());
                }
                held.writeBytes(piece);
            }
        }
    }

    /** Ends the channel, because the stream was reset or its connection is lost. */
    void fail(IOException cause) {
        markReset();
        if (!closed) {
            results().failed(cause);
        }
    }

    /** As {@link #fail}, where all input has come and is still to be delivered. */
    void failOutput(IOException cause) {
        markReset();
        if (!closed && !outputShut) {
            results().sendFailed(cause);
        }
    }

    /** Returns whether HTTP/2 counts the stream as closed, though its channel may still have input to deliver. */
    boolean isConcluded() {
        return concluded;
    }

    /** Returns since when the peer has been silent while input is awaited, or {@link Nanos#FOREVER}. */
    long silentSinceNanos() {
        return peerEnded || isReset || isTunnel || !receiving ? Nanos.FOREVER : progressNanos;
    }

    void noteProgress() {
        progressNanos = connection.loop.turnStartNanos();
    }

    // From the sender

    void sendingHead(HttpMessage head) {
        if (head instanceof HttpRequest request) {
            isHeadRequest = request.method().equals("HEAD");
            ((Http2Client) connection).number(this);
        } else if (isTunnel) {
            isTunnel = ((HttpResponse) head).status() < 300;
        }
    }

    void outputEnded() {
        if (peerEnded) {
            conclude();
        } else {
            noteProgress();
        }
    }

    // From the channel

    @Override
    public void receive(boolean wanted) {
        boolean resumes = wanted && !receiving && hasHead;
        receiving = wanted;
        if (resumes && !closed) {
            noteProgress();
            connection.loop.offerOrRun(this::resume);
        }
    }

    @Override
    public long heldInputBytes() {
        return held == null ? 0 : held.capacity();
    }

    @Override
    public void send(SendQueue queue) {
        if (!isReset) {
            sender.send(queue);
        }
    }

    /**
     * A stream that only waits for its turn is not stalled, so this figure moves with the connection. A full connection
     * may take long to make room, and has a watch of its own.
     */
    @Override
    public long probe() {
        if (!connection.ctx.channel().isWritable()) {
            return Math.abs(connection.loop.nowNanos());
        }
        return sender.inLine ? connection.scheduler.turns : 0;
    }

    @Override
    public void shutdownOutput() {
        outputShut = true;
        if (isTunnel && !sender.ended && !isReset) {
            sender.writeEmptyEnd();
        }
    }

    @Override
    public void close(boolean reset) {
        closed = true;
        if (!concluded && id != 0) {
            connection.sendReset(id, connection.codeForEarlyClose(sender.ended, reset));
        }
        markReset();
        if (held != null) {
            connection.frames.returnWindow(held.readableBytes());
            held.release();
            held = null;
        }
        connection.streamClosed(this);
    }

    private void resume() {
        if (receiving && !closed) {
            Buffer piece = held;
            HttpEnd end = heldEnd;
            held = null;
            heldEnd = null;
            deliverBody(piece, end);
        }
    }

    private void deliverBody(@Nullable Buffer piece, @Nullable HttpEnd end) {
        if (piece != null) {
            consumedBytes += piece.readableBytes();
            connection.frames.returnWindow(piece.readableBytes());
            results().received(piece);
        }
        if (end != null && deliversEnd) {
            results().received(end);
        }
        results().receiveBatchEnded();
        if (end != null && !closed) {
            results().inputEnded();
        } else if (receiving && !peerEnded && !isReset && consumedBytes >= connection.windowStepBytes) {
            connection.writer.windowUpdate(id, consumedBytes);
            windowBytes += consumedBytes;
            consumedBytes = 0;
        }
    }

    private void notePeerEnded() {
        peerEnded = true;
        if (sender.ended) {
            conclude();
        }
    }

    private void markReset() {
        isReset = true;
        sender.stop();
        conclude();
    }

    private void conclude() {
        if (!concluded) {
            concluded = true;
            connection.openStreams--;
        }
    }
}
