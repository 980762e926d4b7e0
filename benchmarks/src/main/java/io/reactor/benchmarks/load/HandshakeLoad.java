package io.reactor.benchmarks.load;

import io.reactor.benchmarks.shared.Payloads;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Each client connects, shakes hands, has one message echoed, ends its output, waits for the server's close, and
 * starts again.
 *
 * @param resumes whether every handshake after a client's first must be resumed; otherwise none may be
 */
public record HandshakeLoad(int clients, int payloadBytes, boolean resumes) implements Load {
    @Override
    public int readBytes() {
        return payloadBytes + 1;
    }

    /** Code that runs once a handshake reaches the last compiler after up to 15,000 calls, and until then the JIT rests. */
    @Override
    public long leastWarmupMessages() {
        return 15_000;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) {
        return new Caller(number, this, server, selector);
    }

    private static final class Caller extends Client {
        private final HandshakeLoad load;
        private final SocketAddress server;
        private final Selector selector;
        private final ByteBuffer message;
        private @Nullable TlsSocket socket;
        private boolean hasSession;
        private int receivedBytes;
        private long startNanos;

        Caller(int number, HandshakeLoad load, SocketAddress server, Selector selector) {
            super(number);
            this.load = load;
            this.server = server;
            this.selector = selector;
            message = Payloads.random(number, load.payloadBytes);
        }

        @Override
        long missingReplies() {
            return socket == null ? 0 : 1;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (socket == null) {
                startNanos = nowNanos;
                receivedBytes = 0;
                SocketChannel plain = SocketChannel.open();
                connect(plain, server, selector);
                socket = new TlsSocket(plain, load.resumes ? "caller" + number : null);
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            TlsSocket tls = socket;
            if (tls == null) {
                return;
            }
            boolean wasEstablished = tls.isEstablished();
            int count = tls.read(scratch.clear());
            if (count < 0) {
                finish(tls, latencyNanos);
            } else if (!wasEstablished && tls.isEstablished()) {
                if (load.resumes ? hasSession && !tls.wasResumed() : tls.wasResumed()) {
                    throw new IOException("Connection " + number + " had the wrong kind of handshake");
                }
                tls.write(message.clear());
            } else if (count > 0) {
                checkPart(scratch, message, receivedBytes);
                receivedBytes += count;
                if (receivedBytes == message.capacity()) {
                    tls.endOutput();
                }
            }
        }

        @Override
        public void close() throws IOException {
            if (socket != null) {
                socket.close();
            }
        }

        private void finish(TlsSocket tls, Histogram latencyNanos) throws IOException {
            if (receivedBytes < message.capacity()) {
                throw new EOFException("The server closed connection " + number);
            }
            latencyNanos.recordValue(System.nanoTime() - startNanos);
            hasSession = true;
            socket = null;
            tls.close();
        }
    }
}
