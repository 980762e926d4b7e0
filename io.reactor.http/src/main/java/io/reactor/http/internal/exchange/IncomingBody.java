package io.reactor.http.internal.exchange;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.Accumulator;
import io.reactor.codec.CodecException;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.internal.Decompressor;
import io.reactor.codec.internal.InflationPacer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One body on its way to the application: decoded if need be, a bounded piece at a time, and gathered or passed on. */
final class IncomingBody {
    private final Accumulator gathered = new Accumulator();
    private final Limits limits;
    private final @Nullable Decompressor decompressor;
    private final @Nullable InflationPacer pacer;
    private @Nullable HttpMessage head;
    private @Nullable Buffer input;

    /** Takes over the head that the body is to be gathered into, if any. */
    IncomingBody(
            @Nullable HttpMessage head,
            Limits limits,
            @Nullable Compression coding,
            ExpansionLimit expansion,
            @Nullable InflationPacer pacer) {
        this.pacer = pacer;
        this.head = head;
        this.limits = limits;
        this.decompressor = coding == null ? null : new Decompressor(coding, expansion);
    }

    /** Takes a piece over, once the one before is used up. */
    void add(Buffer piece) {
        if (piece.isReadable()) {
            input = piece;
        } else {
            piece.release();
        }
    }

    boolean hasInput() {
        return input != null;
    }

    boolean gathers() {
        return head != null;
    }

    int headBytes() {
        return head == null ? 0 : Messages.fields(head).heapBytes();
    }

    long length() {
        return gathered.readableBytes();
    }

    long pinnedBytes() {
        return gathered.pinnedBytes();
    }

    /** Uses some of the input, and returns a piece for the application if that gave one. */
    @Nullable
    Buffer next(BufferAllocator allocator) throws HttpException {
        Buffer piece = decodeNext(Objects.requireNonNull(input), allocator);
        if (piece == null || head == null) {
            return piece;
        }
        gather(piece, allocator);
        return null;
    }

    /** Returns the whole message, if the body was gathered. */
    @Nullable
    HttpMessage finish(HttpEnd end) throws HttpException {
        if (decompressor != null) {
            try (decompressor) {
                decompressor.endInput();
            } catch (CodecException e) {
                throw undecodable(e);
            }
        }
        HttpMessage whole = head;
        if (whole != null) {
            Messages.withEnd(whole.body(Objects.requireNonNullElseGet(gathered.take(), Messages::emptyBuffer)), end);
            Fields fields = Messages.fields(whole).remove(Names.TRANSFER_ENCODING);
            if (!fields.contains(Names.CONTENT_LENGTH)) {
                fields.setContentLength(whole.bodyLength());
            }
        }
        head = null;
        return whole;
    }

    void close() {
        Ownership.discard(head);
        Ownership.discard(input);
        gathered.clear();
        input = null;
        if (decompressor != null) {
            decompressor.close();
        }
    }

    private @Nullable Buffer decodeNext(Buffer encoded, BufferAllocator allocator) throws HttpException {
        if (decompressor == null) {
            input = null;
            return encoded;
        }
        try {
            Buffer piece = decompressor.decompress(encoded, allocator);
            Objects.requireNonNull(pacer).count(piece);
            if (!encoded.isReadable()) {
                input = null;
                encoded.release();
            }
            return piece;
        } catch (CodecException e) {
            throw undecodable(e);
        }
    }

    private void gather(Buffer piece, BufferAllocator allocator) throws HttpException {
        if (piece.readableBytes() > limits.maxBodyBytes() - gathered.readableBytes()) {
            piece.release();
            throw limits.bodyTooLong();
        }
        gathered.append(piece, allocator);
    }

    private static HttpException undecodable(CodecException cause) {
        var failure = new HttpException(400, "The body cannot be decoded. " + cause.getMessage());
        failure.initCause(cause);
        return failure;
    }
}
