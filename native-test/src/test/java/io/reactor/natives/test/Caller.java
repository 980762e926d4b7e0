package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A blocking client of a {@link MixedServer}, made of JDK sockets, which can stop anywhere in a message. */
abstract class Caller implements AutoCloseable {
    static final int LONG_HEAD_BYTES = 31 * Contract.KIB;

    /** Fixed, so that the kernel's memory for thousands of callers stays small. */
    private static final int SOCKET_BUFFER_BYTES = 32 * Contract.KIB;

    private static final byte[] NOISE = Contract.noise(16 * Contract.KIB);

    /** With more than this to answer, the one JVM of a crowd would itself be a stalled peer. */
    private static final Semaphore HANDSHAKES_OF_CROWDS = new Semaphore(200);

    final Socket socket = new Socket();
    DataInputStream in;
    private OutputStream out;

    static Caller of(Service service) {
        return switch (service.protocol()) {
            case FRAMES -> new Frames();
            case HTTP_1 -> new Http1();
            case HTTP_2 -> new Http2Caller();
            case WEBSOCKET -> new WebSocket();
        };
    }

    /** Does what the protocol needs before the first message. */
    void greet() throws IOException {}

    /** Sends what comes before a message of this length. */
    abstract void announce(int length) throws IOException;

    /** Reads what comes before a reply, which must be of this length. */
    abstract void expectAnnouncement(int length) throws IOException;

    void sendPiece(byte[] bytes, int length, boolean last) throws IOException {
        send(bytes, length);
    }

    byte[] receive(int length) throws IOException {
        expectAnnouncement(length);
        var reply = new byte[length];
        in.readFully(reply);
        return reply;
    }

    /** In place of a greeting, sends nearly the longest head that is allowed, and leaves the request unfinished. */
    void sendLongHead() throws IOException {
        send("GET / HTTP/1.1\r\nHost: localhost\r\nPadding: " + "x".repeat(LONG_HEAD_BYTES));
    }

    void askForLargeReplies(int count) throws IOException {
        send(("GET " + MixedServer.LARGE_REPLY_PATH + " HTTP/1.1\r\nHost: localhost\r\n\r\n").repeat(count));
    }

    final void connectSocket(ServerProcess server, Service service) throws IOException {
        int patienceMillis = (int) ServerProcess.PATIENCE.toMillis();
        socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
        socket.setSendBufferSize(SOCKET_BUFFER_BYTES);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(patienceMillis);
        socket.connect(server.addressOf(service), patienceMillis);
    }

    final void connect(ServerProcess server, Service service) throws IOException {
        inTurnIf(service.secure(), () -> {
            connectSocket(server, service);
            Socket carrier = service.secure() ? shakeHands(server) : socket;
            in = new DataInputStream(new BufferedInputStream(carrier.getInputStream(), 256));
            out = carrier.getOutputStream();
        });
    }

    final void connectAndSayHello(ServerProcess server, Service service) throws IOException {
        inTurnIf(true, () -> {
            connectSocket(server, service);
            socket.getOutputStream().write(ClientHello.BYTES);
        });
    }

    final void open(ServerProcess server, Service service) throws IOException {
        connect(server, service);
        greet();
    }

    /** Sends so many bytes of the message that has been announced. */
    final void sendBody(int length, boolean ends) throws IOException {
        for (int left = length; left > 0; left -= NOISE.length) {
            sendPiece(NOISE, Math.min(left, NOISE.length), ends && left <= NOISE.length);
        }
    }

    final void sendMessage(int length) throws IOException {
        announce(length);
        sendBody(length, true);
    }

    final void expectEcho(int length) throws IOException {
        sendMessage(length);
        var expected = new byte[length];
        for (int at = 0; at < length; at += NOISE.length) {
            System.arraycopy(NOISE, 0, expected, at, Math.min(NOISE.length, length - at));
        }
        assertArrayEquals(expected, receive(length));
    }

    final void send(byte[] bytes, int length) throws IOException {
        out.write(bytes, 0, length);
    }

    final void send(ByteBuffer filled) throws IOException {
        send(bytesOf(filled), filled.position());
    }

    final void send(String text) throws IOException {
        send(text.getBytes(ISO_8859_1), text.length());
    }

    final void expectHead(String... parts) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", Math.max(head.length() - 4, 0)) < 0) {
            head.append((char) in.readUnsignedByte());
        }
        for (String part : parts) {
            Contract.assertMentions(head.toString().toLowerCase(Locale.ROOT), part);
        }
    }

    /** Resets the connection. */
    @Override
    public final void close() throws IOException {
        try (socket) {
            if (!socket.isClosed()) {
                socket.setSoLinger(true, 0);
            }
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    /** Only a crowd has virtual threads, so no other caller queues behind one. */
    private static void inTurnIf(boolean needed, Step step) throws IOException {
        int permits = needed && Thread.currentThread().isVirtual() ? 1 : 0;
        HANDSHAKES_OF_CROWDS.acquireUninterruptibly(permits);
        try {
            step.run();
        } finally {
            HANDSHAKES_OF_CROWDS.release(permits);
        }
    }

    private SSLSocket shakeHands(ServerProcess server) throws IOException {
        var tls = (SSLSocket)
                server.clientTls.getSocketFactory().createSocket(socket, "localhost", socket.getPort(), true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setApplicationProtocols(new String[] {this instanceof Http2Caller ? "h2" : "http/1.1"});
        // A key for each further group would cost the crowd more than the whole handshake costs the server.
        parameters.setNamedGroups(new String[] {"x25519"});
        tls.setSSLParameters(parameters);
        tls.startHandshake();
        return tls;
    }

    private static byte[] bytesOf(ByteBuffer filled) {
        var bytes = new byte[filled.position()];
        filled.get(0, bytes);
        return bytes;
    }

    private static final class Frames extends Caller {
        @Override
        void announce(int length) throws IOException {
            send(ByteBuffer.allocate(Integer.BYTES).putInt(length));
        }

        @Override
        void expectAnnouncement(int length) throws IOException {
            assertEquals(length, in.readInt());
        }
    }

    private static final class Http1 extends Caller {
        @Override
        void announce(int length) throws IOException {
            send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length + "\r\n\r\n");
        }

        @Override
        void expectAnnouncement(int length) throws IOException {
            expectHead("http/1.1 200", "content-length: " + length + "\r\n");
        }
    }

    private static final class WebSocket extends Caller {
        private static final int WHOLE_BINARY = 0x82;
        private static final int MASKED = 0x80;
        private static final int SHORT_FOLLOWS = 126;
        private static final int LONG_FOLLOWS = 127;

        @Override
        void greet() throws IOException {
            send("""
                    GET / HTTP/1.1\r
                    Host: localhost\r
                    Upgrade: websocket\r
                    Connection: Upgrade\r
                    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
                    Sec-WebSocket-Version: 13\r
                    \r
                    """);
            expectHead("http/1.1 101");
        }

        /** The mask is zero, which leaves the payload as it is. */
        @Override
        void announce(int length) throws IOException {
            send(header(length, MASKED).putInt(0));
        }

        @Override
        void expectAnnouncement(int length) throws IOException {
            ByteBuffer header = header(length, 0);
            var received = new byte[header.position()];
            in.readFully(received);
            assertArrayEquals(bytesOf(header), received);
        }

        private static ByteBuffer header(int length, int mask) {
            ByteBuffer header = ByteBuffer.allocate(14).put((byte) WHOLE_BINARY);
            if (length < SHORT_FOLLOWS) {
                return header.put((byte) (mask | length));
            }
            return length <= 0xffff
                    ? header.put((byte) (mask | SHORT_FOLLOWS)).putShort((short) length)
                    : header.put((byte) (mask | LONG_FOLLOWS)).putLong(length);
        }
    }
}
