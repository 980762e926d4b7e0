package io.reactor.http.internal.http1;

import io.reactor.buffer.Buffer;
import io.reactor.http.HttpException;
import io.reactor.http.internal.Syntax;
import java.util.HexFormat;

/** Reads the line before a chunk, a byte at a time. Extensions are checked against RFC 9112's grammar, and dropped. */
final class ChunkLine {
    static final long UNFINISHED = -1;

    private enum State {
        BEFORE_SIZE,
        SIZE,
        BEFORE_SEMICOLON,
        BEFORE_NAME,
        NAME,
        AFTER_NAME,
        BEFORE_VALUE,
        VALUE,
        QUOTED,
        ESCAPED,
        AFTER_QUOTED,
        LINE_FEED
    }

    private final int maxBytes;
    private State state = State.BEFORE_SIZE;
    private long size;
    private int length;

    ChunkLine(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Returns the chunk's size, or {@link #UNFINISHED} if it needs more. */
    long read(Buffer in) throws HttpException {
        while (in.isReadable()) {
            int c = in.readUnsignedByte();
            if (state == State.LINE_FEED && c == '\n') {
                long result = size;
                state = State.BEFORE_SIZE;
                size = 0;
                length = 0;
                return result;
            }
            if (length++ > maxBytes) {
                throw new HttpException(400, "The line before a chunk is longer than " + maxBytes + " bytes");
            }
            state = after(c);
        }
        return UNFINISHED;
    }

    private State after(int c) throws HttpException {
        return switch (state) {
            case BEFORE_SIZE -> addDigit(c);
            case SIZE -> HexFormat.isHexDigit(c) ? addDigit(c) : afterPart(c);
            case BEFORE_SEMICOLON -> Syntax.isSpace(c) ? state : only(c == ';', State.BEFORE_NAME);
            case BEFORE_NAME -> Syntax.isSpace(c) ? state : only(Syntax.isToken(c), State.NAME);
            case NAME -> Syntax.isToken(c) ? state : c == '\r' ? State.LINE_FEED : afterName(c);
            case AFTER_NAME -> afterName(c);
            case BEFORE_VALUE ->
                Syntax.isSpace(c) ? state : c == '"' ? State.QUOTED : only(Syntax.isToken(c), State.VALUE);
            case VALUE -> Syntax.isToken(c) ? state : afterPart(c);
            case QUOTED -> c == '"' ? State.AFTER_QUOTED : only(Syntax.isText(c), c == '\\' ? State.ESCAPED : state);
            case ESCAPED -> only(Syntax.isText(c), State.QUOTED);
            case AFTER_QUOTED -> afterPart(c);
            case LINE_FEED -> throw malformed();
        };
    }

    private State addDigit(int c) throws HttpException {
        if (!HexFormat.isHexDigit(c)) {
            throw malformed();
        }
        if (size > Long.MAX_VALUE / 16) {
            throw new HttpException(400, "The size of a chunk is out of range");
        }
        size = (size << 4) | HexFormat.fromHexDigit(c);
        return State.SIZE;
    }

    private static State afterPart(int c) throws HttpException {
        return c == '\r'
                ? State.LINE_FEED
                : c == ';' ? State.BEFORE_NAME : only(Syntax.isSpace(c), State.BEFORE_SEMICOLON);
    }

    private static State afterName(int c) throws HttpException {
        return c == '=' ? State.BEFORE_VALUE : c == ';' ? State.BEFORE_NAME : only(Syntax.isSpace(c), State.AFTER_NAME);
    }

    private static State only(boolean allowed, State next) throws HttpException {
        if (!allowed) {
            throw malformed();
        }
        return next;
    }

    private static HttpException malformed() {
        return new HttpException(400, "The line before a chunk is not a size, extensions and CRLF");
    }
}
