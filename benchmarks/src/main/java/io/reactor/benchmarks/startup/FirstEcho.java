package io.reactor.benchmarks.startup;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Times a JVM from its launch until its server has echoed one byte. The JVM may use every core. */
final class FirstEcho {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private FirstEcho() {}

    /** The server gets a port and the transport as its arguments. */
    static double millis(List<String> jvmFlags, List<Path> jars, Class<?> server, String transport)
            throws IOException, InterruptedException {
        int port = freePort();
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmFlags);
        String classPath = jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of("--class-path", classPath, server.getName(), Integer.toString(port), transport));

        long start = System.nanoTime();
        Process process = new ProcessBuilder(command).inheritIO().start();
        try (Socket socket = connect(port, process, start)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write('x');
            if (socket.getInputStream().read() != 'x') {
                throw new IOException(server.getSimpleName() + " did not echo");
            }
            return (System.nanoTime() - start) / 1e6;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static Socket connect(int port, Process server, long start) throws IOException, InterruptedException {
        while (true) {
            try {
                return new Socket(LOOPBACK, port);
            } catch (ConnectException e) {
                if (!server.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException("The server did not start", e);
                }
                Thread.sleep(1);
            }
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }
}
