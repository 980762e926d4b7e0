package io.reactor.http;

import static io.reactor.http.WebSocketWire.CLOSE;
import static io.reactor.http.WebSocketWire.TEXT;
import static io.reactor.http.WebSocketWire.closing;
import static io.reactor.http.WebSocketWire.masked;
import static io.reactor.http.WebSocketWire.onEvent;
import static io.reactor.http.WebSocketWire.plain;
import static io.reactor.http.WebSocketWire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketOpen;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketSocketsTest extends Network {
    private final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

    @Test
    void servesTheJdksClient() throws Exception {
        serve(pipeline -> pipeline.addLast(
                WebSocketServerCodec.builder().subprotocols("v2").build(), WebSocketWire.echo()));
        try (var http = HttpClient.newHttpClient()) {
            WebSocket socket = http.newWebSocketBuilder()
                    .subprotocols("v1", "v2")
                    .buildAsync(URI.create("ws://127.0.0.1:" + port), new JdkListener())
                    .get();
            try {
                assertEquals("v2", socket.getSubprotocol());
                String text = "añ€😀".repeat(100_000);
                socket.sendText(text, false).get().sendText("!", true).get();
                assertEquals(text + "!", seen.take());
                socket.sendPing(UTF_8.encode("p")).get();
                assertEquals("pong p", seen.take());
                socket.sendClose(4001, "bye").get();
                assertEquals(new WebSocketClose(4001, "bye"), seen.take());
            } finally {
                socket.abort();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "false,true", "true,true"})
    void messagesFromAnotherThreadComeBackInOrder(boolean compresses, boolean fragments) throws Exception {
        var server = WebSocketServerCodec.builder().compression(compresses).fragments(fragments);
        serve(pipeline -> pipeline.addLast(server.build(), WebSocketWire.echo()));
        Channel client = connect(WebSocketClientCodec.builder("/").compression(true));
        var random = new Random(2);
        List<String> texts = Stream.generate(() -> Character.toString(0x41 + random.nextInt(0x3000))
                        .repeat(random.nextInt(1 << random.nextInt(18))))
                .limit(300)
                .toList();
        texts.forEach(client::write);
        client.write(new WebSocketClose(4000));
        assertEquals(compresses, ((WebSocketOpen) seen.take()).isCompressed());
        for (String text : texts) {
            assertEquals(text, seen.take());
        }
        assertEquals(new WebSocketClose(4000), seen.take());
        assertNull(client.closeFuture().await().closeCause());
    }

    @Test
    void handlerOnAnotherThreadRepliesBeforeTheCloseIsAnswered() throws Exception {
        try (var workers = Executors.newSingleThreadExecutor()) {
            serve(pipeline -> pipeline.addLast(
                    WebSocketServerCodec.create(), ChannelHandler.onExecutor(workers, WebSocketWire.echo())));
            String sent = exchange(request("") + masked(TEXT, "work").repeat(50) + masked(CLOSE, ""));
            assertTrue(sent.endsWith("\r\n\r\n" + plain(TEXT, "work").repeat(50) + plain(CLOSE, "")), sent);
            loops.close();
        }
    }

    @Test
    void broadcastReachesPlainAndCompressedMembersAndDrainSays1001() throws Exception {
        var group = new ChannelGroup();
        var joined = new Semaphore(0);
        Channel listener = serve(pipeline -> pipeline.addLast(
                WebSocketServerCodec.builder().compression(true).build(), onEvent(event -> {
                    if (event instanceof WebSocketOpen && group.add(pipeline.channel())) {
                        joined.release();
                    }
                })));
        for (int i = 0; i < 4; i++) {
            connect(WebSocketClientCodec.builder("/").compression(i % 2 == 0));
            assertInstanceOf(WebSocketOpen.class, seen.take());
        }
        joined.acquire(4);
        String news = "news".repeat(2000);
        assertEquals(4, group.broadcast(WebSocketMessage.text(allocator.copyOf(news.getBytes(UTF_8)))));
        assertEquals(List.of(news, news, news, news), take(4));
        listener.drain(Duration.ofSeconds(30)).await();
        assertEquals(Collections.nCopies(4, new WebSocketClose(1001)), take(4));
    }

    @Test
    void errorThatNoHandlerTakesSays1011() throws Exception {
        serve(pipeline -> pipeline.addLast(WebSocketServerCodec.create(), ChannelHandler.onRead((_, _) -> {
            throw new IOException("expected by the test");
        })));
        connect(WebSocketClientCodec.builder("/")).write("x");
        assertEquals(new WebSocketClose(1011), take(2).getLast());
    }

    @Test
    void inputThatCannotBeCopiedEndsTheSessionEvenIfTheErrorIsTaken() throws Exception {
        ChannelHandler spoiler = new ChannelHandler() {
            @Override
            public void channelRead(ChannelHandlerContext ctx, Object message) {
                ((WebSocketMessage) message).release();
                Buffer unreadable;
                try (var arena = Arena.ofConfined()) {
                    unreadable = Buffer.wrap(arena.allocate(8).asByteBuffer());
                }
                ctx.pipeline().fireChannelRead(unreadable);
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {}
        };
        serve(pipeline -> pipeline.addLast(WebSocketServerCodec.create(), spoiler));
        connect(WebSocketClientCodec.builder("/")).write("x");
        assertEquals(new WebSocketClose(1011), take(2).getLast());
    }

    @Test
    void stoppingTheLoopsSays1001AndASilentPeerIs1006() throws Exception {
        var codec = WebSocketServerCodec.builder().closeTimeout(Duration.ofMillis(50));
        serve(pipeline -> pipeline.addLast(codec.build(), onEvent(seen::add)));
        try (Socket socket = send(request(""))) {
            assertInstanceOf(WebSocketOpen.class, seen.take());
            loops.shutdown();
            assertTrue(restOf(socket).endsWith(plain(CLOSE, closing(1001, ""))));
            assertEquals(1006, ((WebSocketClose) seen.take()).code());
        }
    }

    @Test
    void whatAnotherThreadWroteBeforeADrainGoesBeforeTheCloseFrame() throws Exception {
        serve(pipeline -> pipeline.addLast(WebSocketServerCodec.create(), ChannelHandler.onRead((ctx, _) -> {
            Thread.ofPlatform().start(() -> ctx.write("bye")).join();
            pipeline.fireUserEventTriggered(ChannelEvent.DRAIN);
        })));
        String answer = exchange(WebSocketWire.request("") + WebSocketWire.masked(WebSocketWire.TEXT, "a"));
        assertEquals(
                WebSocketWire.plain(WebSocketWire.TEXT, "bye")
                        + WebSocketWire.plain(WebSocketWire.CLOSE, WebSocketWire.closing(1001, "")),
                answer.substring(answer.indexOf("\r\n\r\n") + 4));
    }

    private Channel connect(WebSocketClientCodec.Builder codec) throws InterruptedException {
        return new Bootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(
                        codec.build(),
                        onEvent(seen::add),
                        ChannelHandler.onRead(WebSocketMessage.class, (_, message) -> seen.add(message.text()))))
                .connect("127.0.0.1", port)
                .await();
    }

    private List<Object> take(int count) throws InterruptedException {
        var taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(seen.take());
        }
        return taken;
    }

    private final class JdkListener implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public void onOpen(WebSocket socket) {
            socket.request(Long.MAX_VALUE);
        }

        @Override
        public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            text.append(part);
            return last ? note(text.toString()) : null;
        }

        @Override
        public CompletionStage<?> onPong(WebSocket socket, ByteBuffer payload) {
            return note("pong " + UTF_8.decode(payload));
        }

        @Override
        public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            return note(new WebSocketClose(code, reason));
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            seen.add(error);
        }

        private CompletionStage<?> note(Object event) {
            seen.add(event);
            return null;
        }
    }
}
