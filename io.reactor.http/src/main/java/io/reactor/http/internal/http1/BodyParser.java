package io.reactor.http.internal.http1;

import io.reactor.buffer.Buffer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where one HTTP/1.1 body ends, and takes the framing off it. */
final class BodyParser {
    private enum State {
        COUNTED,
        UNTIL_CLOSE,
        CHUNK_LINE,
        CHUNK,
        CHUNK_CR,
        CHUNK_LF,
        TRAILERS
    }

    private final Limits limits;
    private @Nullable ChunkLine chunkLine;
    private @Nullable HeadParser trailerParser;
    private State state;
    private long remaining;
    private @Nullable HttpEnd end;

    private BodyParser(Limits limits, State state, long remaining) {
        this.limits = limits;
        this.state = state;
        this.remaining = remaining;
    }

    /**
     * Returns a parser for the body that the fields announce, or null if there is none. Framing that two recipients
     * might read differently is an error.
     *
     * @param mayRunUntilClose whether fields that say nothing mean a body that ends with the connection
     */
    static @Nullable BodyParser of(Fields fields, HttpVersion version, boolean mayRunUntilClose, Limits limits)
            throws HttpException {
        long length = fields.contentLength();
        if (fields.contains(Keyword.TRANSFER_ENCODING)) {
            checkChunked(fields, version, length);
            return new BodyParser(limits, State.CHUNK_LINE, 0);
        }
        if (length == Fields.NO_LENGTH && mayRunUntilClose) {
            return new BodyParser(limits, State.UNTIL_CLOSE, 0);
        }
        return length > 0 ? new BodyParser(limits, State.COUNTED, length) : null;
    }

    /** Returns the heap that unfinished trailers take. */
    int heldBytes() {
        return trailerParser == null ? 0 : trailerParser.heldBytes();
    }

    /** Reads at least one byte, and returns a piece of the body if that is what it read. */
    @Nullable
    Buffer read(Buffer in) throws HttpException {
        switch (state) {
            case UNTIL_CLOSE -> {
                return in.readSlice(in.readableBytes());
            }
            case COUNTED, CHUNK -> {
                return readCounted(in);
            }
            case CHUNK_LINE -> readChunkLine(in);
            case CHUNK_CR -> expect(in, '\r', State.CHUNK_LF);
            case CHUNK_LF -> expect(in, '\n', State.CHUNK_LINE);
            case TRAILERS -> readTrailers(in);
        }
        return null;
    }

    /** Reads the whole body if it has a declared length and all of it is there, and otherwise nothing. */
    @Nullable
    Buffer readAll(Buffer in) {
        return state == State.COUNTED && remaining <= in.readableBytes() ? readCounted(in) : null;
    }

    /** Returns the end, once all of the body has been read. */
    @Nullable
    HttpEnd end() {
        return end;
    }

    boolean runsUntilClose() {
        return state == State.UNTIL_CLOSE;
    }

    HttpException truncation() {
        if (runsUntilClose()) {
            return new HttpException(
                    400, "The body may be truncated: it has no length, and TLS ended without close_notify");
        }
        String missing = state == State.COUNTED
                ? remaining + " bytes before the end of the body"
                : "before the last chunk and its trailers";
        return new HttpException(400, "The body is truncated: the input ended " + missing);
    }

    private Buffer readCounted(Buffer in) {
        int length = (int) Math.min(remaining, in.readableBytes());
        remaining -= length;
        if (remaining == 0 && state == State.CHUNK) {
            state = State.CHUNK_CR;
        } else if (remaining == 0) {
            end = HttpEnd.of();
        }
        return in.readSlice(length);
    }

    private void readChunkLine(Buffer in) throws HttpException {
        if (chunkLine == null) {
            chunkLine = new ChunkLine(limits.maxLineBytes());
        }
        remaining = chunkLine.read(in);
        if (remaining != ChunkLine.UNFINISHED) {
            state = remaining == 0 ? State.TRAILERS : State.CHUNK;
        }
    }

    private void readTrailers(Buffer in) throws HttpException {
        if (trailerParser == null) {
            trailerParser = new HeadParser("HTTP", limits, false);
        }
        Fields trailers = trailerParser.readTrailers(in);
        if (trailers != null) {
            end = trailers.isEmpty() ? HttpEnd.of() : HttpEnd.of(trailers);
        }
    }

    private void expect(Buffer in, char expected, State next) throws HttpException {
        if (in.readByte() != expected) {
            throw new HttpException(400, "A chunk does not end in CRLF where its size says");
        }
        state = next;
    }

    private static void checkChunked(Fields fields, HttpVersion version, long length) throws HttpException {
        if (length != Fields.NO_LENGTH) {
            throw new HttpException(400, "There are both Content-Length and Transfer-Encoding");
        }
        if (version == HttpVersion.HTTP_1_0) {
            throw new HttpException(400, "HTTP/1.0 has no Transfer-Encoding");
        }
        List<String> codings = fields.getElements(Names.TRANSFER_ENCODING);
        if (codings.stream().filter("chunked"::equalsIgnoreCase).count() != 1
                || !codings.getLast().equalsIgnoreCase("chunked")) {
            throw new HttpException(400, "Transfer-Encoding does not name chunked last, and only there");
        }
        if (codings.size() > 1) {
            throw new HttpException(501, "No transfer coding but chunked is supported");
        }
    }
}
