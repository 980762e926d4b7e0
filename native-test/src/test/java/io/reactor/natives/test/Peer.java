package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;

/** A blocking JDK socket at the other end of a channel. */
record Peer(Socket socket) implements AutoCloseable {
    Peer(Socket socket) {
        this.socket = socket;
        try {
            socket.setSoTimeout((int) Contract.PATIENCE.toMillis());
            socket.setTcpNoDelay(true);
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The receive buffer is fixed, so that how much the peer takes without reading does not depend on tuning. */
    static Peer connect(SocketAddress address) throws IOException {
        var peer = new Peer(new Socket());
        peer.socket.setReceiveBufferSize(128 * Contract.KIB);
        peer.socket.connect(address, (int) Contract.PATIENCE.toMillis());
        return peer;
    }

    void send(String text) throws IOException {
        send(text.getBytes(UTF_8));
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    java.util.concurrent.Future<?> sendInBackground(byte[] bytes) {
        return Contract.inBackground(() -> {
            send(bytes);
            return null;
        });
    }

    void expect(String text) throws IOException {
        assertEquals(text, new String(socket.getInputStream().readNBytes(text.length()), UTF_8));
    }

    void expect(byte[] bytes) throws IOException {
        assertArrayEquals(bytes, socket.getInputStream().readNBytes(bytes.length));
    }

    void expectEcho() throws IOException {
        send("ping");
        expect("ping");
    }

    void expectEcho(byte[] bytes) throws Exception {
        var sent = sendInBackground(bytes);
        expect(bytes);
        Contract.done(sent);
    }

    void expectEnd() throws IOException {
        assertEquals(-1, socket.getInputStream().read());
    }

    /** Reads on until the connection breaks, which must not look like a clean end. */
    void expectReset() {
        assertThrows(SocketException.class, () -> socket.getInputStream().readAllBytes());
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
