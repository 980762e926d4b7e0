package io.reactor.tls;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.Layer;
import io.reactor.channel.spi.UnprovenEnd;
import io.reactor.tls.spi.TlsEngine;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** The inbound half of the handler: it decrypts as far as pauses allow, and passes on the end of input. */
final class TlsInput {
    private static final int MAX_BATCH_BYTES = 64 << 10;

    final RecordInput records = new RecordInput();

    private final TlsConnection connection;
    private volatile boolean receivedCloseNotify;
    private boolean receivedAnything;
    private boolean socketEnded;
    private boolean endPassedOn;

    TlsInput(TlsConnection connection) {
        this.connection = connection;
    }

    void add(Buffer bytes) {
        receivedAnything = true;
        records.add(bytes);
    }

    void noteSocketEnded() {
        socketEnded = true;
    }

    boolean hasSocketEnded() {
        return socketEnded;
    }

    boolean endedEmpty() {
        return socketEnded && !receivedAnything;
    }

    boolean receivedCloseNotify() {
        return receivedCloseNotify;
    }

    boolean hasPassedEndOn() {
        return endPassedOn;
    }

    /** For what came behind the peer's end of TLS. */
    void passRestOnInTheClear() {
        ChannelHandlerContext ctx = connection.ctx();
        for (Buffer rest = records.take(); rest != null; rest = records.take()) {
            ctx.fireChannelRead(rest);
        }
        if (socketEnded) {
            ctx.fireChannelInputEnded();
        }
    }

    void decryptAll() throws SSLException {
        ChannelHandlerContext ctx = connection.ctx();
        boolean flushed = false;
        while (connection.isOpen() && !endPassedOn && !ctx.isReadPaused()) {
            if (receivedCloseNotify) {
                if (!connection.isEnding()) {
                    passEndOn();
                }
                return;
            }
            if (!records.hasWholeRecord(ctx.allocator())) {
                if (socketEnded) {
                    requireCleanCut();
                    UnprovenEnd.OF_INPUT.mark(ctx.channel());
                    passEndOn();
                }
                return;
            }
            // An alert may end the output, so replies go first, whichever handler holds them.
            flushed = !flushed && records.nextType() == RecordInput.ALERT;
            if (flushed) {
                ctx.channel().flush();
            } else {
                decryptBatch(ctx);
            }
        }
    }

    /** Decrypts as many records as fit into one buffer, and passes it on. */
    private void decryptBatch(ChannelHandlerContext ctx) throws SSLException {
        // Only TLS 1.2 shows the type of a record.
        if (records.nextType() == RecordInput.HANDSHAKE) {
            throw new SSLException("The peer asked to renegotiate, which is not supported");
        }
        TlsEngine engine = connection.engine();
        var plain = (ContiguousBuffer) ctx.allocator().allocate((int) Math.min(records.bytes(), MAX_BATCH_BYTES));
        boolean resumed;
        try {
            boolean closed;
            int length = records.lengthOfData(plain.writableBytes());
            do {
                closed = records.decrypt(engine, length, plain);
                length = closed ? 0 : records.lengthOfMoreData(plain.writableBytes());
            } while (length > 0);
            resumed = connection.followInterruption(engine.isInterrupted() && !closed);
            if (closed) {
                receivedCloseNotify = true;
                connection.output.peerClosed(connection.established.resultNow().protocol());
            }
        } finally {
            if (plain.isReadable()) {
                ctx.fireChannelRead(plain);
            } else {
                plain.release();
            }
        }
        if (connection.isOpen() && (resumed || (!receivedCloseNotify && engine.hasOutput()))) {
            // The peer decides how many replies to key updates there are.
            ctx.channel().flush();
            layer().enforceWriteLimit();
        }
    }

    private void requireCleanCut() throws SSLException {
        if (records.bytes() > 0) {
            throw new SSLException("The connection ended " + records.bytes() + " bytes into a TLS record");
        }
        if (connection.isEnding()) {
            throw new SSLException("The peer closed the connection instead of ending TLS");
        }
    }

    private void passEndOn() {
        endPassedOn = true;
        records.clear();
        connection.output.refuseToEnd();
        layer().endInput();
        connection.output.inputEnded();
    }

    private Layer layer() {
        return Objects.requireNonNull(Layer.of(connection.ctx()));
    }
}
