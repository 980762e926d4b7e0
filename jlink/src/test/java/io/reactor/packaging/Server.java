package io.reactor.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An application in a process of its own. */
final class Server implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("\\w+ on port (\\d+) using (\\w+)");

    private final Process process;
    private final BufferedReader output;
    private final List<String> otherLines = new ArrayList<>();

    Server(Command command) throws IOException {
        process = command.start();
        output = process.inputReader();
        // A read of its output cannot be interrupted.
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(this::close);
    }

    /** Waits for it to announce its next listener. */
    Listener nextListener() throws IOException {
        while (true) {
            String line = output.readLine();
            assertNotNull(line, () -> "It ended: " + String.join("\n", otherLines));
            Matcher listening = LISTENING.matcher(line);
            if (listening.matches()) {
                return new Listener(Integer.parseInt(listening.group(1)), listening.group(2));
            }
            otherLines.add(line);
        }
    }

    /** Sends SIGTERM, and returns all that it printed but announcements: logs, and any warning of the JVM or SLF4J. */
    List<String> stop() {
        process.toHandle().destroy();
        output.lines().forEach(otherLines::add);
        return otherLines;
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
    }

    /** It is using a transport or, for TLS, an engine. */
    record Listener(int port, String using) {
        void expectEcho() throws IOException {
            try (var socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
                socket.setSoTimeout(30_000);
                socket.getOutputStream().write("there and back".getBytes(UTF_8));
                socket.shutdownOutput();
                assertEquals(
                        "there and back", new String(socket.getInputStream().readAllBytes(), UTF_8));
            }
        }
    }
}
