package io.reactor.codec.internal;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.codec.CodecException;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.ExpansionLimitException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Inflates a stream, one bounded piece at a time, for one thread at a time. It holds no buffer between calls. zlib's
 * memory is taken when the first data comes, and freed at the end of the stream, on an error, or by {@link #close}.
 *
 * {@snippet :
 * while (in.isReadable() && !paused()) {
 *     Buffer piece = decompressor.decompress(in, allocator);
 *     if (piece != null) {
 *         deliver(piece);
 *     }
 * }
 * }
 */
public final class Decompressor implements AutoCloseable {
    private static final int TYPICAL_RATIO = 4;
    private static final int OVERFLOW_STEP_BYTES = 1024;

    private enum State {
        NEW,
        HEADER,
        DATA,
        TRAILER,
        FINISHED,
        CLOSED
    }

    private final Compression format;
    private final ExpansionLimit limit;
    private State state = State.NEW;
    private @Nullable Inflater inflater;
    private @Nullable GzipMember member;
    private @Nullable CodecException failure;
    // The most by which a stretch that ends here has exceeded the limit's ratio.
    private long excessBytes;
    private int lastPieceBytes;
    // A stream has ended within this input, so the length of the rest says nothing of the next one's.
    private boolean inRowOfStreams;

    public Decompressor(Compression format, ExpansionLimit limit) {
        this.format = Objects.requireNonNull(format, "format");
        this.limit = Objects.requireNonNull(limit, "limit");
    }

    /**
     * Reads some of the input, which stays the caller's, and returns the next piece of output, which becomes the caller's.
     * Call it while the input is readable: once that is used up, no output and no error is left behind. It stops at the
     * end of each stream or gzip member. Further input must then be another member.
     *
     * @return up to about 64 KiB, or null if what was read gave nothing
     */
    public @Nullable Buffer decompress(Buffer in, BufferAllocator allocator) throws CodecException {
        checkUsable();
        try {
            Buffer piece = in.isReadable() ? advance(in, allocator) : null;
            inRowOfStreams = in.isReadable() && (inRowOfStreams || isFinished());
            return piece;
        } catch (CodecException e) {
            fail(e);
            throw e;
        }
    }

    /** Returns whether the input so far ends exactly at the end of a stream or a gzip member. */
    public boolean isFinished() {
        return state == State.FINISHED;
    }

    /** Throws if the input stopped in mid-stream. No input at all is not an error. */
    public void endInput() throws CodecException {
        checkUsable();
        freeInflater();
        if (state != State.NEW && state != State.FINISHED) {
            throw fail(
                    new CodecException("The " + formatName() + " stream is truncated: the input ended before it did"));
        }
    }

    /** Expects a new stream, with no history. What counts against the expansion limit carries over. */
    public void reset() {
        checkOpen();
        state = State.NEW;
        failure = null;
        if (inflater != null) {
            inflater.reset();
        }
    }

    @Override
    public void close() {
        state = State.CLOSED;
        freeInflater();
    }

    private @Nullable Buffer advance(Buffer in, BufferAllocator allocator) throws CodecException {
        if (state == State.NEW || state == State.FINISHED) {
            begin();
        }
        if (state == State.HEADER && Objects.requireNonNull(member).readHeader(in)) {
            state = State.DATA;
        }
        if (state == State.DATA) {
            return in.isReadable() ? inflatePiece(in, allocator) : null;
        }
        if (state == State.TRAILER && Objects.requireNonNull(member).readTrailer(in)) {
            finish(in);
        }
        return null;
    }

    private void begin() throws CodecException {
        if (format == Compression.GZIP) {
            member = new GzipMember();
            state = State.HEADER;
        } else if (state == State.NEW) {
            state = State.DATA;
        } else {
            throw new CodecException("Bytes follow the end of the " + formatName() + " stream");
        }
    }

    private @Nullable Buffer inflatePiece(Buffer in, BufferAllocator allocator) throws CodecException {
        long expected = Math.max(inRowOfStreams ? 0 : (long) TYPICAL_RATIO * in.readableBytes(), 2L * lastPieceBytes);
        ContiguousBuffer out = ZlibViews.allocatePiece(allocator, expected);
        int start = in.readerIndex();
        try {
            fill(in, out);
            charge(in.readerIndex() - start, out.readableBytes());
        } catch (Throwable e) {
            out.release();
            throw e;
        }
        lastPieceBytes = out.readableBytes();
        if (failure != null) {
            // What came before the damage goes first, and unread input brings the caller back for the error.
            in.readerIndex(start);
        }
        if (lastPieceBytes > 0) {
            return out;
        }
        out.release();
        checkUsable();
        return null;
    }

    private void fill(Buffer in, ContiguousBuffer out) {
        while (state == State.DATA && failure == null) {
            inflateOnce(in, out);
            boolean full = out.writableBytes() == 0;
            if (full == in.isReadable()) {
                // Either the piece is done and the caller will be back, or zlib has given all that it can.
                return;
            }
            if (full && state == State.DATA) {
                // The last few bytes that zlib took may stand for some more kilobytes.
                out.ensureWritable(OVERFLOW_STEP_BYTES);
            }
        }
    }

    private void inflateOnce(Buffer in, ContiguousBuffer out) {
        if (inflater == null) {
            inflater = new Inflater(format != Compression.ZLIB);
        }
        Inflater zlib = inflater;
        ByteBuffer input = ZlibViews.input(in, out.capacity());
        ByteBuffer output = ZlibViews.room(out);
        DataFormatException damage = null;
        zlib.setInput(input);
        try {
            zlib.inflate(output);
        } catch (DataFormatException e) {
            damage = e;
        } finally {
            zlib.setInput(ZlibViews.NO_INPUT);
        }
        in.skipBytes(input.position());
        out.advanceWriter(output.position());
        if (member != null) {
            member.update(output.flip());
        }
        if (damage != null) {
            fail(new CodecException("The input is not valid " + formatName() + ": " + damage.getMessage(), damage));
        } else if (zlib.needsDictionary()) {
            fail(new CodecException("The zlib stream needs a preset dictionary"));
        } else if (zlib.finished()) {
            zlib.reset();
            if (member != null) {
                state = State.TRAILER;
            } else {
                finish(in);
            }
        }
    }

    private void charge(int readBytes, int writtenBytes) throws ExpansionLimitException {
        excessBytes = Math.max(0, excessBytes + writtenBytes - (long) limit.ratio() * readBytes);
        if (excessBytes > limit.allowanceBytes()) {
            throw new ExpansionLimitException(limit);
        }
    }

    private void finish(Buffer in) {
        state = State.FINISHED;
        // A row of tiny members must not cost an inflater each.
        if (member == null || !in.isReadable()) {
            freeInflater();
        }
    }

    private CodecException fail(CodecException cause) {
        failure = cause;
        freeInflater();
        return cause;
    }

    private void freeInflater() {
        if (inflater != null) {
            inflater.end();
            inflater = null;
        }
    }

    private void checkUsable() throws CodecException {
        checkOpen();
        if (failure != null) {
            throw failure;
        }
    }

    private void checkOpen() {
        if (state == State.CLOSED) {
            throw new IllegalStateException("The decompressor is closed");
        }
    }

    private String formatName() {
        return format.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
