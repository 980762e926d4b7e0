package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.MessageSize;
import io.reactor.codec.Compression;
import io.reactor.codec.internal.Compressor;
import io.reactor.http.HttpEnd;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Messages;
import org.jspecify.annotations.Nullable;

/** The pieces of one streamed message on their way to the wire: counted against its length, compressed, or dropped. */
final class OutgoingBody {
    private final Exchange exchange;
    private final boolean omitted;
    private final long declaredLength;
    private final @Nullable Compressor compressor;
    private long writtenBytes;
    private long droppedBytes;

    private OutgoingBody(Exchange exchange, boolean omitted, long declaredLength, @Nullable Compression coding) {
        this.exchange = exchange;
        this.omitted = omitted;
        this.declaredLength = declaredLength;
        this.compressor = coding == null ? null : ContentCoding.compressor(coding);
    }

    static OutgoingBody sent(Exchange exchange, long declaredLength, @Nullable Compression coding) {
        return new OutgoingBody(exchange, false, declaredLength, coding);
    }

    static OutgoingBody omitted(Exchange exchange) {
        return new OutgoingBody(exchange, true, Fields.NO_LENGTH, null);
    }

    /** A stream is taken in pieces, which can be counted. */
    boolean passesTransfer(Transfer transfer) {
        return omitted || (transfer.length() >= 0 && compressor == null);
    }

    /** Takes over a buffer or a transfer, unless it throws. */
    void write(Object piece, @Nullable Promise<Channel> promise) {
        if (omitted) {
            drop(piece);
            exchange.settleLater(promise, null);
            return;
        }
        count(piece instanceof Transfer transfer ? transfer.length() : ((Buffer) piece).readableBytes());
        if (compressor == null) {
            exchange.wire.send(piece, promise);
            return;
        }
        try (Buffer plain = (Buffer) piece) {
            for (Buffer out; (out = compressor.compress(plain, exchange.ctx.allocator())) != null; ) {
                exchange.wire.send(out, null);
            }
        }
        if (promise != null) {
            // Whoever waits for this piece is told when the peer can decode it.
            Buffer rest = compressor.flush(exchange.ctx.allocator());
            exchange.wire.send(rest == null ? Messages.emptyBuffer() : rest, promise);
        }
        exchange.ctx.setHeldWriteBytes(compressor.heldBytes());
    }

    void flush() {
        Buffer rest = compressor == null ? null : compressor.flush(exchange.ctx.allocator());
        if (rest != null) {
            exchange.wire.send(rest, null);
            exchange.ctx.setHeldWriteBytes(0);
        }
    }

    void finish(HttpEnd end, @Nullable Promise<Channel> promise) {
        if (omitted) {
            forgetDropped();
            exchange.settleLater(promise, null);
            return;
        }
        if (writtenBytes < declaredLength) {
            throw new IllegalStateException(
                    "The body ended after " + writtenBytes + " bytes, but its Content-Length is " + declaredLength);
        }
        if (compressor != null) {
            exchange.wire.send(compressor.finish(exchange.ctx.allocator()), null);
            close();
        }
        exchange.wire.send(end, promise);
    }

    void close() {
        if (compressor != null) {
            compressor.close();
            exchange.ctx.setHeldWriteBytes(0);
        }
    }

    /** It counts as waiting for a moment, or a producer that writes while the channel is writable would hold the loop. */
    private void drop(Object piece) {
        boolean isFirst = droppedBytes == 0;
        droppedBytes += MessageSize.charged(piece);
        Ownership.discard(piece);
        exchange.ctx.setHeldWriteBytes(droppedBytes);
        if (isFirst) {
            exchange.later(this::forgetDropped);
        }
    }

    private void forgetDropped() {
        if (droppedBytes > 0) {
            droppedBytes = 0;
            exchange.ctx.setHeldWriteBytes(0);
        }
    }

    private void count(long length) {
        writtenBytes += length;
        if (declaredLength != Fields.NO_LENGTH && writtenBytes > declaredLength) {
            throw new IllegalStateException("The body is longer than its Content-Length of " + declaredLength);
        }
    }
}
