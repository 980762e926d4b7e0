package io.reactor.budgets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.websocket.WebSocketServerCodec;
import io.reactor.tls.TestKey;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.KeyStore;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Servers on the paths that must stay cheap, each with a plain client that sends one message and awaits its answer. */
final class HotPaths implements AutoCloseable {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final ChannelHandler ECHO = ChannelHandler.onRead((ctx, message) -> ctx.write(message));
    private static final int PATIENCE_MILLIS = 30_000;
    private static final String TEXT = "a".repeat(64);
    private static final byte[] BODY = TEXT.getBytes(ISO_8859_1);
    private static final String REQUEST = "GET /plaintext HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\n";

    /** Keeps the object that is made on purpose from being left out. */
    static volatile Object spare;

    private final BufferAllocator allocator =
            BufferAllocator.builder().leakCheck(BufferAllocator.LeakCheck.OFF).build();
    private final EventLoopGroup loops;
    private final LockStepExecutor otherThread = new LockStepExecutor();
    private final ArrayDeque<Closeable> opened = new ArrayDeque<>();

    /** One message there and back. */
    interface Round {
        void run() throws IOException;
    }

    HotPaths(Transport transport) {
        loops = EventLoopGroup.builder()
                .threads(1)
                .threadName(Allocations.WATCHED)
                .transport(transport)
                .allocator(allocator)
                .build();
    }

    Round echo() throws Exception {
        return echoOf(TEXT, connect(ECHO));
    }

    Round echoWithOneMoreObject() throws Exception {
        return echoOf(TEXT, connect(ChannelHandler.onRead((ctx, message) -> {
            spare = new Object();
            ctx.write(message);
        })));
    }

    Round frames() throws Exception {
        return echoOf("\0\0\0" + (char) BODY.length + TEXT, connect(LengthFrames.int32(), ECHO));
    }

    Round lines() throws Exception {
        return echoOf(TEXT + "\n", connect(DelimitedFrames.lines(), ECHO));
    }

    Round stage() throws Exception {
        return echoOf(TEXT, connect(ChannelHandler.onExecutor(otherThread, ECHO)));
    }

    /** Each read has another thread allocate an answer and write it. */
    Round foreignWrites() throws Exception {
        var channel = new AtomicReference<Channel>();
        Runnable write = () -> channel.get().write(allocator.copyOf(BODY));
        return echoOf(TEXT, connect(ChannelHandler.onRead((ctx, _) -> {
            channel.set(ctx.channel());
            otherThread.execute(write);
        })));
    }

    Round udp() throws Exception {
        Channel server = new DatagramBootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(ECHO))
                .bind(ANY_PORT)
                .await();
        var socket = closeLater(new DatagramSocket(ANY_PORT));
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.connect(server.localAddress());
        return () -> {
            socket.send(new DatagramPacket(BODY, BODY.length));
            socket.receive(new DatagramPacket(new byte[BODY.length], BODY.length));
        };
    }

    Round tls(TlsContext.Engine engine) throws Exception {
        TlsIdentity identity = TestKey.EC.identity();
        Socket plain =
                connect(TlsContext.forServer(identity).engine(engine).build().newHandler(), ECHO);
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("server", identity.chain().getFirst());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext client = SSLContext.getInstance("TLS");
        client.init(null, trust.getTrustManagers(), null);
        return echoOf(
                TEXT, closeLater(client.getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true)));
    }

    Round http1() throws Exception {
        Socket socket = connect(httpServer());
        return () -> {
            send(socket, REQUEST + "\r\n");
            readThrough(socket, TEXT);
        };
    }

    Round http2() throws Exception {
        Socket socket = connect(httpServer());
        String settingsAndWideWindow = "\0\0\0\4\0\0\0\0\0" + "\0\0\0\4\1\0\0\0\0" + "\0\0\4\10\0\0\0\0\0\1\0\0\0";
        send(socket, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settingsAndWideWindow);
        var nextStream = new AtomicInteger(1);
        return () -> {
            int stream = nextStream.getAndAdd(2);
            // GET, http, a path, and an authority that the first request puts in the table.
            String block = "\u0082\u0086\4\12/plaintext" + (stream == 1 ? "A\11localhost" : "\u00be");
            send(
                    socket,
                    "\0\0" + (char) block.length() + "\1\5\0\0" + (char) (stream >> Byte.SIZE) + (char) (stream & 0xff)
                            + block);
            readThrough(socket, TEXT);
        };
    }

    Round webSocket() throws Exception {
        Socket socket = connect(WebSocketServerCodec.create(), ECHO);
        send(
                socket,
                REQUEST + "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                        + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
        readThrough(socket, "\r\n\r\n");
        return () -> {
            // The mask turns capitals into small letters.
            send(socket, "\u0081" + (char) (0x80 | BODY.length) + "    " + TEXT.toUpperCase(Locale.ROOT));
            readThrough(socket, TEXT);
        };
    }

    @Override
    public void close() throws IOException {
        try (allocator;
                otherThread;
                loops) {
            while (!opened.isEmpty()) {
                opened.removeLast().close();
            }
        }
    }

    private static ChannelHandler httpServer() {
        ChannelHandler answer = ChannelHandler.onRead(
                HttpRequest.class,
                (ctx, _) -> ctx.write(HttpResponse.of(200)
                        .header("Content-Type", "text/plain")
                        .body(BODY)));
        return HttpServerCodec.create(exchange -> exchange.addLast(answer));
    }

    private Socket connect(ChannelHandler... handlers) throws Exception {
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(pipeline -> pipeline.addLast(handlers))
                .bind(ANY_PORT)
                .await();
        var socket = closeLater(new Socket());
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        socket.connect(listener.localAddress());
        return socket;
    }

    private static Round echoOf(String message, Socket socket) {
        return () -> {
            send(socket, message);
            readThrough(socket, message);
        };
    }

    private static void send(Socket socket, String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    private static void readThrough(Socket socket, String ending) throws IOException {
        var piece = new byte[1024];
        for (String all = ""; !all.endsWith(ending); ) {
            int length = socket.getInputStream().read(piece);
            if (length < 0) {
                throw new IOException("The server closed after: " + all);
            }
            all += new String(piece, 0, length, ISO_8859_1);
        }
    }

    private <T extends Closeable> T closeLater(T resource) {
        opened.add(resource);
        return resource;
    }
}
