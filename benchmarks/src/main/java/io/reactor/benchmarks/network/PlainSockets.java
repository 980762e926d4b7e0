package io.reactor.benchmarks.network;

import io.reactor.benchmarks.shared.Announcement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** The rival of the blocking style: an echo server with no library, and a virtual thread for each socket. */
final class PlainSockets {
    private PlainSockets() {}

    static void main() throws IOException {
        try (var listener = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress())) {
            Announcement.print(listener.getLocalSocketAddress(), "virtual threads");
            while (!listener.isClosed()) {
                Socket socket = listener.accept();
                Thread.startVirtualThread(() -> echo(socket));
            }
        }
    }

    private static void echo(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
