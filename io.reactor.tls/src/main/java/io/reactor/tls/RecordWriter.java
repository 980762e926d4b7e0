package io.reactor.tls;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.WritePromises;
import io.reactor.tls.spi.TlsEngine;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Gathers writes into full records. It holds less than one record, and only until the next flush. */
final class RecordWriter {
    /** Enough for the AEAD ciphers. */
    private static final int OVERHEAD_BYTES = 64;
    /** With their overhead, this many records fit a block of 128 KiB. */
    private static final int RECORDS_PER_BATCH = 7;

    private final ChannelHandlerContext ctx;
    private final TlsEngine engine;
    private final int recordBytes;
    private @Nullable ContiguousBuffer gathered;
    // Of the writes whose last byte has been taken, but not passed on yet.
    private @Nullable List<Promise<Channel>> promises;

    RecordWriter(ChannelHandlerContext ctx, TlsEngine engine) {
        this.ctx = ctx;
        this.engine = engine;
        recordBytes = engine.plainBytesPerRecord();
    }

    /** Takes the buffer, even if it throws. */
    void write(Buffer plain, @Nullable Promise<Channel> promise) throws SSLException {
        try (plain) {
            int length = plain.readableBytes();
            if (gathered != null && promise == null && length < gathered.writableBytes()) {
                gathered.writeBytes(plain, length);
            } else {
                writeAcrossRecords(plain, promise);
            }
        }
    }

    /** Returns the open record, if this many bytes do not fill it. */
    @Nullable
    Buffer roomFor(int bytes) {
        return gathered != null && bytes < gathered.writableBytes() ? gathered : null;
    }

    boolean commit(Buffer reserved, @Nullable Promise<Channel> promise) {
        if (reserved != gathered) {
            return false;
        }
        watch(promise);
        return true;
    }

    boolean isEmpty() {
        return gathered == null && promises == null;
    }

    /** Passes on what has been gathered, as a record that may be short. */
    void flush() throws SSLException {
        if (gathered != null) {
            try (ContiguousBuffer plain = gathered) {
                gathered = null;
                send(plain, plain.readableBytes());
            }
        } else if (promises != null) {
            ctx.write(ctx.allocator().allocate(0), takePromises());
        }
    }

    /** Drops what has been gathered. */
    void fail(Throwable cause) {
        Ownership.discard(gathered);
        gathered = null;
        Promise<Channel> unsent = takePromises();
        if (unsent != null) {
            unsent.tryFailure(cause);
        }
    }

    private void writeAcrossRecords(Buffer plain, @Nullable Promise<Channel> promise) throws SSLException {
        if (!plain.isReadable()) {
            watch(promise);
        }
        for (int left = plain.readableBytes(); left > 0; left = plain.readableBytes()) {
            if (gathered == null
                    && left >= recordBytes
                    && plain instanceof ContiguousBuffer whole
                    && whole.isLendable()) {
                int length = Math.min(left - left % recordBytes, RECORDS_PER_BATCH * recordBytes);
                watch(length == left ? promise : null);
                send(whole, length);
            } else {
                gather(plain, promise);
            }
        }
    }

    private void gather(Buffer plain, @Nullable Promise<Channel> promise) throws SSLException {
        if (gathered == null) {
            gathered = (ContiguousBuffer) ctx.allocator().allocate(recordBytes, recordBytes);
        }
        gathered.writeBytes(plain, Math.min(plain.readableBytes(), gathered.writableBytes()));
        watch(plain.isReadable() ? null : promise);
        if (gathered.writableBytes() == 0) {
            flush();
        }
    }

    private void send(ContiguousBuffer plain, int length) throws SSLException {
        int room = length + OVERHEAD_BYTES * Math.ceilDiv(length, recordBytes);
        var records = (ContiguousBuffer) ctx.allocator().allocate(room);
        try {
            engine.encrypt(plain, length, records);
        } catch (Throwable e) {
            records.release();
            throw e;
        }
        ctx.write(records, takePromises());
    }

    private void watch(@Nullable Promise<Channel> promise) {
        if (promise != null) {
            if (promises == null) {
                promises = new ArrayList<>(2);
            }
            promises.add(promise);
        }
    }

    /** Returns one promise that stands for all. */
    private @Nullable Promise<Channel> takePromises() {
        List<Promise<Channel>> taken = promises;
        promises = null;
        return taken == null ? null : WritePromises.join(ctx.channel(), taken);
    }
}
