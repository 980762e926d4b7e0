package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.*;

import io.reactor.buffer.Buffer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.StreamResetException;
import io.reactor.http.internal.Http2Error;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies the frames of a connection's streams, according to the state that each is in, and keeps its receive window. */
final class StreamFrames {
    private final Http2Connection connection;
    private int windowBytes;
    private int consumedBytes;

    StreamFrames(Http2Connection connection, int windowBytes) {
        this.connection = connection;
        this.windowBytes = windowBytes;
    }

    void headersArrived(int id, HeaderList list, boolean endsStream) throws Http2Error {
        Http2Stream stream = connection.streams.get(id);
        if (stream != null && !takesFrames(stream)) {
            connection.guard.idleFrame("HEADERS of a closed stream");
        } else if (stream == null || !stream.hasHead) {
            connection.headArrived(id, stream, list, endsStream);
        } else if (!endsStream) {
            resetForFault(stream, PROTOCOL_ERROR, "Trailers do not end their stream");
        } else {
            try {
                receiveBody(stream, null, list.toTrailers());
            } catch (HttpException e) {
                refuse(stream, e);
            }
        }
    }

    /** Drops a head that has updated the HPACK table, if it may have crossed this side's reset. */
    void headOfClosedStream(int id) throws Http2Error {
        connection.guard.idleFrame("HEADERS of a closed stream");
        if (!isIgnored(id)) {
            throw new Http2Error(STREAM_CLOSED, "HEADERS came for stream " + id + ", which is closed");
        }
    }

    void dataBegan(int id, int dataBytes, int paddingBytes, boolean endsStream) throws Http2Error {
        checkHasBegun(id, "DATA");
        windowBytes -= dataBytes + paddingBytes;
        if (windowBytes < 0) {
            throw new Http2Error(FLOW_CONTROL_ERROR, "DATA exceeds the connection's window");
        }
        returnWindow(paddingBytes);
        Http2Stream stream = connection.streams.get(id);
        if (dataBytes == 0 && (!endsStream || stream == null)) {
            connection.guard.idleFrame("empty DATA");
        }
        if (stream == null) {
            if (!isIgnored(id)) {
                connection.countReset();
                connection.sendReset(id, STREAM_CLOSED);
            }
        } else if (takesFrames(stream)) {
            if (!stream.hasHead && !connection.isServer()) {
                resetForFault(stream, PROTOCOL_ERROR, "DATA came before the response");
            } else if (!stream.admit(dataBytes, paddingBytes)) {
                resetForFault(stream, FLOW_CONTROL_ERROR, "DATA exceeds the stream's window");
            } else if (dataBytes > 0) {
                connection.guard.usefulFrame();
            }
        }
    }

    /** Takes over a piece of the frame that began last. */
    void dataArrived(int id, @Nullable Buffer piece, boolean endsStream) throws Http2Error {
        Http2Stream stream = connection.streams.get(id);
        if (stream == null || stream.isReset) {
            drop(piece);
        } else {
            receiveBody(stream, piece, endsStream ? HttpEnd.of() : null);
        }
    }

    void resetArrived(int id, int code) throws Http2Error {
        checkHasBegun(id, "RST_STREAM");
        Http2Stream stream = connection.streams.get(id);
        if (stream == null || stream.isConcluded()) {
            connection.guard.idleFrame("RST_STREAM");
            return;
        }
        if (!stream.sender.ended) {
            connection.countReset();
        }
        // Only a server can vouch that it has not acted, and not once it has answered.
        boolean disproved = code == REFUSED_STREAM && stream.hasHead;
        connection.lose(
                stream,
                new StreamResetException(
                        "The peer reset the stream: " + nameOf(code), disproved ? CANCEL : code, null));
    }

    void windowUpdateArrived(int id, int bytes) throws Http2Error {
        if (id == 0) {
            if (bytes == 0) {
                throw protocol("WINDOW_UPDATE adds nothing");
            }
            Http2Connection.checkWindow((long) connection.scheduler.windowBytes + bytes);
            connection.scheduler.windowBytes += bytes;
            connection.scheduler.wake();
            return;
        }
        checkHasBegun(id, "WINDOW_UPDATE");
        Http2Stream stream = connection.streams.get(id);
        if (stream == null || stream.isConcluded()) {
            return;
        }
        if (bytes == 0) {
            resetForFault(stream, PROTOCOL_ERROR, "WINDOW_UPDATE adds nothing");
        } else if (stream.sender.windowBytes() + bytes > Integer.MAX_VALUE) {
            resetForFault(stream, FLOW_CONTROL_ERROR, "The stream's window overflows");
        } else {
            stream.sender.grant(bytes);
        }
    }

    void returnWindow(int bytes) {
        consumedBytes += bytes;
        if (consumedBytes >= connection.windowStepBytes && !connection.isOver()) {
            connection.writer.windowUpdate(0, consumedBytes);
            windowBytes += consumedBytes;
            consumedBytes = 0;
        }
    }

    /** Ends a stream whose head or trailers cannot be taken. Those that are only too large get an answer. */
    void refuse(Http2Stream stream, HttpException cause) throws Http2Error {
        if (cause.status() == 400) {
            resetForFault(stream, PROTOCOL_ERROR, Objects.requireNonNull(cause.getMessage()));
        } else {
            connection.countReset();
            stream.deliver(cause);
        }
    }

    void checkHasBegun(int id, String frame) throws Http2Error {
        if (id > connection.highestId || id % 2 == 0) {
            throw protocol(frame + " came for stream " + id + ", which has not begun");
        }
    }

    private void receiveBody(Http2Stream stream, @Nullable Buffer piece, @Nullable HttpEnd end) throws Http2Error {
        if (stream.count(piece == null ? 0 : piece.readableBytes(), end != null)) {
            stream.receiveBody(piece, end);
        } else {
            drop(piece);
            resetForFault(stream, PROTOCOL_ERROR, "The body does not have the length that it must");
        }
    }

    private void drop(@Nullable Buffer piece) {
        if (piece != null) {
            returnWindow(piece.readableBytes());
            piece.release();
        }
    }

    /** Resets the stream if the peer has ended it. */
    private boolean takesFrames(Http2Stream stream) throws Http2Error {
        if (stream.peerEnded && !stream.isReset) {
            resetForFault(stream, STREAM_CLOSED, "A frame came after the end of its stream");
        }
        return !stream.isReset;
    }

    private void resetForFault(Http2Stream stream, int code, String reason) throws Http2Error {
        connection.countReset();
        connection.sendReset(stream.id, code);
        stream.fail(connection.blame(reason));
    }

    private boolean isIgnored(int id) {
        return (connection.isServer() && id > connection.lastAcceptedId()) || connection.streams.mayHaveBeenReset(id);
    }
}
