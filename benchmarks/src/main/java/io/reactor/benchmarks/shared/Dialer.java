package io.reactor.benchmarks.shared;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** How a client under test learns where to connect: the load generator calls it, and names a port on loopback. */
public final class Dialer {
    private Dialer() {}

    /** Opens a connection, and keeps this many requests in flight on it until the peer closes it. */
    public interface Connector {
        void connect(InetSocketAddress server, int inFlight) throws InterruptedException;
    }

    /** Takes orders until the process is ended. */
    public static void serve(Object transport, Connector connector) throws IOException, InterruptedException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var listener = new ServerSocket(0, 1, loopback)) {
            Announcement.print(listener.getLocalSocketAddress(), transport);
            while (!listener.isClosed()) {
                try (var order = new DataInputStream(listener.accept().getInputStream())) {
                    connector.connect(new InetSocketAddress(loopback, order.readInt()), order.readInt());
                }
            }
        }
    }

    public static void order(SocketAddress dialer, int port, int inFlight) throws IOException {
        try (var socket = SocketChannel.open(dialer)) {
            socket.write(ByteBuffer.allocate(2 * Integer.BYTES)
                    .putInt(port)
                    .putInt(inFlight)
                    .flip());
        }
    }
}
