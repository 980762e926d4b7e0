package io.reactor.benchmarks.load;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A client's TLS over a non-blocking socket, on the plain JDK. It offers only TLS 1.3 with AES-128-GCM and X25519, so
 * every server does the same work. All instances belong to the load generator's one thread.
 */
final class TlsSocket implements ByteChannel {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int SCRATCH_BYTES = 64 << 10;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);
    private static final ByteBuffer PLAIN = ByteBuffer.allocate(SCRATCH_BYTES);
    private static final ByteBuffer INCOMING = ByteBuffer.allocate(SCRATCH_BYTES);
    private static final ByteBuffer OUTGOING = ByteBuffer.allocate(SCRATCH_BYTES);
    private static final SSLContext CONTEXT = newContext();

    // The socket whose engine is running a task, and so the one that the trust manager is asked about.
    private static @Nullable TlsSocket inTask;

    private final SocketChannel socket;
    private final SSLEngine engine;
    private byte[] unfinishedRecord = new byte[0];
    private boolean established;
    private boolean sawCertificate;

    /** Begins the handshake. It offers to resume the last session of this name, if there is a name. */
    TlsSocket(SocketChannel socket, @Nullable String sessionName) throws IOException {
        this.socket = socket;
        engine = CONTEXT.createSSLEngine(
                sessionName, sessionName == null ? -1 : socket.socket().getPort());
        engine.setUseClientMode(true);
        var parameters = new SSLParameters(new String[] {"TLS_AES_128_GCM_SHA256"}, new String[] {"TLSv1.3"});
        parameters.setNamedGroups(new String[] {"x25519"});
        engine.setSSLParameters(parameters);
        engine.beginHandshake();
        answer();
    }

    /** Returns once a full handshake is done. */
    static TlsSocket established(SocketChannel socket) throws IOException {
        var tls = new TlsSocket(socket, null);
        for (long start = System.nanoTime(); !tls.established; ) {
            if (tls.read(NOTHING) < 0) {
                throw new EOFException("The server closed during the handshake");
            }
            requirePatience(start);
        }
        return tls;
    }

    boolean isEstablished() {
        return established;
    }

    boolean wasResumed() {
        return !sawCertificate;
    }

    /** Reads the socket once. It may return zero, and returns -1 only when there is nothing else. */
    @Override
    public int read(ByteBuffer target) throws IOException {
        int count = socket.read(INCOMING.clear().put(unfinishedRecord));
        INCOMING.flip();
        PLAIN.clear();
        for (Status status = Status.OK; status == Status.OK && INCOMING.hasRemaining(); ) {
            SSLEngineResult result = engine.unwrap(INCOMING, PLAIN);
            status = result.getStatus();
            if (result.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
                answer();
            }
        }
        unfinishedRecord = new byte[INCOMING.remaining()];
        INCOMING.get(unfinishedRecord);
        int length = PLAIN.flip().remaining();
        if (length > target.remaining()) {
            throw new IOException("Wrong reply: " + length + " bytes are more than were asked for");
        }
        target.put(PLAIN);
        return length == 0 && count < 0 ? -1 : length;
    }

    /** Sends all of it, which the loads keep below what an idle socket takes. */
    @Override
    public int write(ByteBuffer source) throws IOException {
        int length = source.remaining();
        OUTGOING.clear();
        while (source.hasRemaining()) {
            if (engine.wrap(source, OUTGOING).getStatus() != Status.OK) {
                throw new IOException("Cannot encrypt " + length + " bytes");
            }
        }
        send();
        return length;
    }

    /** Sends close_notify and ends the stream, since Netty closes only for the latter. */
    void endOutput() throws IOException {
        engine.closeOutbound();
        answer();
        socket.shutdownOutput();
    }

    @Override
    public boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Runs the engine's tasks, and sends what it has to say. */
    private void answer() throws IOException {
        OUTGOING.clear();
        while (true) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> {
                    inTask = this;
                    engine.getDelegatedTask().run();
                }
                case NEED_WRAP ->
                    established |= engine.wrap(NOTHING, OUTGOING).getHandshakeStatus() == HandshakeStatus.FINISHED;
                default -> {
                    send();
                    return;
                }
            }
        }
    }

    private void send() throws IOException {
        OUTGOING.flip();
        for (long start = System.nanoTime(); OUTGOING.hasRemaining() && socket.write(OUTGOING) >= 0; ) {
            requirePatience(start);
        }
    }

    private static void requirePatience(long startNanos) throws IOException {
        if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
            throw new IOException("The server has stalled");
        }
    }

    /** It only ever talks to the run's own servers, so it spends nothing on their chain. */
    private static SSLContext newContext() {
        var notingCertificates = new X509TrustManager() {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType) {
                Objects.requireNonNull(inTask).sawCertificate = true;
            }

            @Override
            public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
                throw new CertificateException("This is a client");
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {notingCertificates}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
