package io.reactor.docs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;

/** What the manual's code takes for granted: loops, a host, a port, and a handler of the reader's own. */
abstract class Example {
    private static final int PATIENCE_SECONDS = 30;

    private final BufferAllocator checkedPool =
            BufferAllocator.builder().leakCheck(BufferAllocator.LeakCheck.EXACT).build();
    private final LinkedBlockingQueue<String> shown = new LinkedBlockingQueue<>();

    final EventLoopGroup loops =
            EventLoopGroup.builder().threads(2).allocator(checkedPool).build();
    final String host = "localhost";

    /** Zero for a server to bind, and after {@link #aimAt} its real port, for a client. */
    int port;

    @AfterEach
    final void closeAndCheckForLeaks() {
        loops.close();
        checkedPool.close();
    }

    /** Sends text from a plain socket, ends the output, and returns all that comes back. */
    static String exchange(int port, String request) throws IOException {
        return new String(exchange(port, request.getBytes(UTF_8)), UTF_8);
    }

    static byte[] exchange(int port, byte[] request) throws IOException {
        try (var socket = new Socket("localhost", port)) {
            socket.setSoTimeout(PATIENCE_SECONDS * 1000);
            socket.getOutputStream().write(request);
            socket.shutdownOutput();
            return socket.getInputStream().readAllBytes();
        }
    }

    static int portOf(Channel listener) {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    static ChannelHandler echo() {
        return ChannelHandler.onRead((ctx, message) -> ctx.write(message));
    }

    /** Takes all that the channel has sent, as text. */
    static String sent(EmbeddedChannel embedded) {
        var text = new StringBuilder();
        for (Buffer piece; (piece = embedded.readOutbound(Buffer.class)) != null; piece.release()) {
            text.append(piece.toString(ISO_8859_1));
        }
        return text.toString();
    }

    final void aimAt(Channel listener) {
        port = portOf(listener);
    }

    final int serve(Consumer<ChannelPipeline> handlers) throws InterruptedException {
        return portOf(
                new ServerBootstrap(loops).childPipeline(handlers).bind(host, 0).await());
    }

    /** Starts an HTTP server that answers each request with its target. */
    final int serveTargets() throws InterruptedException {
        ChannelHandler targets = ChannelHandler.onRead(
                HttpRequest.class, (ctx, request) -> ctx.write(HttpResponse.text(200, request.target())));
        return serve(p -> p.addLast(HttpServerCodec.create(exchange -> exchange.addLast(targets))));
    }

    static void assertGets(int port, String target, String body) throws IOException {
        String response = exchange(port, "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
        assertTrue(response.startsWith("HTTP/1.1 200 ") && response.endsWith("\r\n\r\n" + body), response);
    }

    /** Stands where a program would print. */
    final void show(Object value) {
        shown.add(value.toString());
    }

    final void assertShown(String expected) throws InterruptedException {
        assertEquals(expected, shown.poll(PATIENCE_SECONDS, TimeUnit.SECONDS));
    }
}
