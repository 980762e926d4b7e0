package io.reactor.http;

import static io.reactor.http.Connection.OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.channel.TypedHandler;
import io.reactor.http.tunnel.TunnelClient;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tunnel's client, with the test as its proxy. */
class TunnelClientTest extends RawNetwork {
    private static final String CONNECT = "CONNECT target.test:25 HTTP/1.1\r\nHost: target.test:25\r\n\r\n";

    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Channel> made = new CompletableFuture<>();
    private final Bootstrap bootstrap = new Bootstrap(loops).resolver(host -> {
        throw new AssertionError(host + " was looked up");
    });

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1000})
    void theTargetsFirstBytesComeAfterActiveHoweverTheyAreSplit(int step) throws Exception {
        Future<Channel> connect = connect();
        RawPeer proxy = accept().expectHead(CONNECT);
        assertFalse(connect.isDone());
        assertEquals("", String.join("", seen));
        proxy.socket().setTcpNoDelay(true);
        String answer = "HTTP/1.1 100 Wait\r\n\r\nHTTP/1.0 200 Fine\r\nContent-Length: 3\r\n\r\n\r\n220 hello";
        for (int at = 0; at < answer.length(); at += step) {
            proxy.send(answer.substring(at, Math.min(answer.length(), at + step)));
        }
        proxy.close();
        connect.await().closeFuture().await();
        assertEquals("<active>\r\n220 hello<inactive>", String.join("", seen));
    }

    @Test
    void writesAndAShutdownWaitForTheTunnelAndCountMeanwhile() throws Exception {
        Future<Channel> connect = connect();
        Channel channel = made.get();
        String early = "x".repeat(100_000);
        Future<Channel> write = channel.writeWithFuture(allocator.copyOf(early.getBytes(UTF_8)));
        RawPeer proxy = accept().expectHead(CONNECT);
        awaitCondition(() -> !channel.isWritable());
        channel.shutdownOutput();
        channel.eventLoop().submit(() -> {}).await();
        assertEquals(0, proxy.socket().getInputStream().available());
        assertEquals(early, proxy.send(OK + "\r\n").rest());
        write.await();
        connect.await();
        // The opener leaves later in the turn that completes the connect.
        channel.eventLoop().submit(() -> {}).await();
        assertEquals(1, channel.pipeline().names().size());
    }

    @Test
    void aPauseTakenOnActiveHoldsTheTargetsFirstBytes() throws Exception {
        var pause = new CompletableFuture<ReadPause>();
        Future<Channel> connect = connect();
        made.get().pipeline().addLast(new ChannelHandler() {
            @Override
            public void channelActive(ChannelHandlerContext ctx) {
                pause.complete(ctx.pauseReads());
            }
        });
        made.get().whenWritable().await();
        accept().expectHead(CONNECT).send(OK + "\r\nhello").close();
        connect.await().eventLoop().submit(() -> {}).await();
        assertEquals("<active>", String.join("", seen));
        pause.get().resume();
        connect.await().closeFuture().await();
        assertEquals("<active>hello<inactive>", String.join("", seen));
    }

    @Test
    void tunnelsNestEachWithItsOwnHeaders() throws Exception {
        Future<Channel> connect = connect(
                InetSocketAddress.createUnresolved("::1", 25),
                TunnelClient.via("127.0.0.1", listener.getLocalPort()).basicAuth("test", "123\u00a3"),
                TunnelClient.via("second.test", 3128).header("User-Agent", "me"));
        accept().expectHead(
                        "CONNECT second.test:3128 HTTP/1.1\r\nProxy-Authorization: Basic dGVzdDoxMjPCow==\r\nHost: second.test:3128\r\n\r\n")
                .send(OK + "\r\n")
                .expectHead("CONNECT [::1]:25 HTTP/1.1\r\nUser-Agent: me\r\nHost: [::1]:25\r\n\r\n")
                .send(OK + "\r\nhello")
                .close();
        connect.await().closeFuture().await();
        assertEquals("<active>hello<inactive>", String.join("", seen));
    }

    @Test
    void aRefusalNamesItsStatusAndNothingLeaksEitherWay() throws Exception {
        Future<Channel> connect = connect();
        Future<Channel> write = made.get().writeWithFuture(allocator.copyOf("secret".getBytes(UTF_8)));
        RawPeer proxy = accept().expectHead(CONNECT).send("HTTP/1.1 407 x\r\nContent-Length: 6\r\n\r\nforged");
        Throwable failure = assertFails(
                connect,
                ConnectException.class,
                "target.test:25 through the proxy 127.0.0.1:" + listener.getLocalPort()
                        + ": it answered 407 Proxy Authentication Required");
        assertEquals(
                407, assertInstanceOf(HttpException.class, failure.getCause()).status());
        assertInstanceOf(ClosedChannelException.class, write.cause());
        assertThrows(SocketException.class, proxy.socket().getInputStream()::read);
    }

    @ParameterizedTest
    @CsvSource({
        "'', without an answer",
        "HTTP/1.1 200 OK|, without an answer",
        "SSH-2.0-x|, malformed",
        "GET / HTTP/1.1||, not an HTTP/1 response",
        "HTTP/1.1 101 x||, answered 101",
        "HTTP/1.1 302 x||, answered 302",
        "HTTP/1.1 403 x||HTTP/1.1 200 OK||forged, answered 403"
    })
    void anythingButSuccessFailsTheConnect(String answer, String words) throws Exception {
        Future<Channel> connect = connect();
        accept().expectHead(CONNECT).send(answer.replace("|", "\r\n")).close();
        assertFails(connect, ConnectException.class, words);
    }

    @Test
    void aResetFailsTheConnect() throws Exception {
        Future<Channel> connect = connect();
        accept().expectHead(CONNECT).reset();
        assertFails(connect, ConnectException.class, "reset");
    }

    @Test
    void aProxyThatIsDownIsNamed() throws Exception {
        listener.close();
        assertFails(connect(), ConnectException.class, "127.0.0.1:" + listenerAddress.getPort());
    }

    @Test
    void theConnectTimeoutCoversTheProxysAnswer() throws Exception {
        bootstrap.option(ChannelOption.CONNECT_TIMEOUT, Duration.ofMillis(200));
        assertFails(connect(), SocketTimeoutException.class, "timed out after 200 ms");
    }

    @Test
    void cancellingGivesUpTheConnection() throws Exception {
        Future<Channel> connect = connect();
        RawPeer proxy = accept().expectHead(CONNECT);
        assertTrue(connect.cancel(false));
        proxy.awaitClose();
        made.get().closeFuture().await();
        assertEquals("", String.join("", seen));
    }

    @Test
    void textCannotAddToTheRequest() throws Exception {
        TunnelClient tunnel = TunnelClient.via(listenerAddress);
        assertThrows(IllegalArgumentException.class, () -> tunnel.basicAuth("a:b", "c"));
        assertThrows(IllegalArgumentException.class, () -> tunnel.basicAuth("a", "b\n"));
        assertThrows(IllegalArgumentException.class, () -> tunnel.header("A", "b\r\nC: d"));
        assertFails(
                connect(InetSocketAddress.createUnresolved("h\r\nA: b", 1), tunnel),
                IllegalArgumentException.class,
                "host");
    }

    private Future<Channel> connect() {
        return connect(InetSocketAddress.createUnresolved("target.test", 25), TunnelClient.via(listenerAddress));
    }

    private Future<Channel> connect(SocketAddress target, TunnelClient... tunnels) {
        return bootstrap
                .pipeline(pipeline -> {
                    List.of(tunnels).forEach(tunnel -> pipeline.addLast(tunnel.newHandler()));
                    made.complete(pipeline.addLast(new Recorder()).channel());
                })
                .connect(target);
    }

    /** Checks also that the application's handlers heard nothing, as after any failed connect. */
    private Throwable assertFails(Future<Channel> connect, Class<? extends Throwable> type, String words)
            throws Exception {
        Throwable cause = assertInstanceOf(
                type, assertThrows(CompletionException.class, connect::await).getCause());
        assertTrue(cause.getMessage().contains(words), cause::toString);
        made.get().closeFuture().await();
        assertEquals("", String.join("", seen));
        return cause;
    }

    private final class Recorder extends TypedHandler<Buffer> {
        Recorder() {
            super(Buffer.class);
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, Buffer bytes) {
            seen.add(bytes.toString(UTF_8));
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            seen.add("<active>");
            ctx.fireChannelActive();
        }

        @Override
        public void channelInactive(ChannelHandlerContext ctx) {
            seen.add("<inactive>");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            seen.add(cause.toString());
        }
    }
}
