package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Loops that are checked for leaks after each test, and plain ways to talk to a server on them. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Network {
    final BufferAllocator allocator =
            BufferAllocator.builder().leakCheck(BufferAllocator.LeakCheck.EXACT).build();
    final EventLoopGroup loops =
            EventLoopGroup.builder().threads(2).allocator(allocator).build();

    /** The port of the server that was started last. */
    int port;

    @AfterEach
    void stopAndCheckLeaks() {
        loops.close();
        allocator.close();
    }

    static byte[] randomBytes(int length) {
        var bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    /** Skips the test if the program is missing, except in CI. */
    static Process start(String... command) throws IOException {
        try {
            return new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            assumeTrue(Boolean.parseBoolean(System.getenv("CI")), command[0] + " is not installed");
            throw e;
        }
    }

    /** Returns the output of a program that must succeed. */
    static String run(String... command) throws IOException, InterruptedException {
        Process process = start(command);
        try {
            String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
            assertEquals(0, process.waitFor(), output);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    /** Returns a handler that answers a request with its own body, whole or as it arrives. */
    static ChannelHandler echo() {
        return ChannelHandler.onRead((ctx, message) -> {
            if (message instanceof HttpRequest request) {
                HttpResponse response = HttpResponse.text(200, "");
                ctx.write(request.isStreamed() ? response.streamed() : response.body(request.body()));
            } else {
                ctx.write(message);
            }
        });
    }

    Channel serve(Consumer<ChannelPipeline> setUp) throws InterruptedException {
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(setUp)
                .bind("127.0.0.1", 0)
                .await();
        port = ((InetSocketAddress) listener.localAddress()).getPort();
        return listener;
    }

    Channel answer(ChannelHandler.ReadCallback<HttpRequest> answer) throws InterruptedException {
        return serve(pipeline -> pipeline.addLast(HttpServerCodec.create(
                exchange -> exchange.addLast(ChannelHandler.onRead(HttpRequest.class, answer)))));
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    Socket send(String text) throws IOException {
        var socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port);
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return socket;
    }

    /** Sends the text, ends the output, and returns all that comes back, less the dates. */
    String exchange(String text) throws IOException {
        try (Socket socket = send(text)) {
            socket.shutdownOutput();
            return restOf(socket);
        }
    }

    static String restOf(Socket socket) throws IOException {
        return Connection.withoutDates(new String(socket.getInputStream().readAllBytes(), ISO_8859_1));
    }
}
