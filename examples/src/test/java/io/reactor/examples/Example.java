package io.reactor.examples;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An example in a process of its own, started as users start it. */
final class Example implements AutoCloseable {
    private static final Pattern LISTENING =
            Pattern.compile("[\\w-]+ listening on 127\\.0\\.0\\.1:(\\d+) using (\\w+)");

    private final Process process;
    private final BufferedReader output;

    private Example(Process process) {
        this.process = process;
        this.output = process.inputReader();
    }

    static Example start(String javaOptions, String arguments) throws IOException {
        var command = new ArrayList<>(List.of(Path.of("..", "run").toString()));
        if (!arguments.isEmpty()) {
            command.addAll(List.of(arguments.split(" ")));
        }
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        // It does not live long enough to repay the optimizing compiler.
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 " + javaOptions);
        return new Example(builder.start());
    }

    /** Reads the one line that a server prints. */
    Listening awaitListening() throws IOException {
        String line = output.readLine();
        Matcher matcher = LISTENING.matcher(String.valueOf(line));
        assertTrue(matcher.matches(), line);
        return new Listening(Integer.parseInt(matcher.group(1)), matcher.group(2));
    }

    String nextLine() throws IOException {
        return output.readLine();
    }

    /** Gives the example this as all of its standard input. */
    void input(String text) throws IOException {
        try (var writer = process.outputWriter()) {
            writer.write(text);
        }
    }

    /** Sends SIGTERM, and leaves the output open. */
    void terminate() {
        process.toHandle().destroy();
    }

    Exit awaitExit() throws IOException, InterruptedException {
        String rest = output.readAllAsString();
        return new Exit(process.waitFor(), rest);
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    record Exit(int status, String output) {}

    record Listening(int port, String transport) {
        Socket connect() throws IOException {
            var socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(20_000);
            return socket;
        }
    }
}
