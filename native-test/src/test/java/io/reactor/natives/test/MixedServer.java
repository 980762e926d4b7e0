package io.reactor.natives.test;

import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import io.reactor.codec.CodecException;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.websocket.WebSocketException;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketServerCodec;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Echoes frames, HTTP bodies and WebSocket messages, plain and over TLS, in a JVM of its own. It prints its ports, and
 * then its figures for each line of input. Every setting but the socket's send buffer is the default.
 */
final class MixedServer {
    static final String REPORT = "report ";
    static final String UNEXPECTED = "unexpected ";
    static final String LARGE_REPLY_PATH = "/large";
    static final int LARGE_REPLY_BYTES = 512 << 10;

    /** Left to itself, the kernel takes megabytes for each peer that does not read, and spares the pool. */
    private static final int SEND_BUFFER_BYTES = 32 << 10;

    private static final byte[] LARGE_REPLY = new byte[LARGE_REPLY_BYTES];

    private MixedServer() {}

    /** Takes the transport, the pool's limit, a certificate and its key. */
    public static void main(String[] arguments) throws Exception {
        var pool = BufferAllocator.builder()
                .limitBytes(Long.parseLong(arguments[1]))
                .build();
        var tls = TlsContext.forServer(TlsIdentity.fromPem(Path.of(arguments[2]), Path.of(arguments[3])))
                .applicationProtocols("h2", "http/1.1")
                .build();
        var settings = EventLoopGroup.builder().threads(2).transport(Transport.valueOf(arguments[0]));
        try (var loops = settings.allocator(pool).build()) {
            var ports = new StringJoiner(" ", REPORT, "");
            for (Service service : Service.ALL) {
                Channel listener = new ServerBootstrap(loops)
                        .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES)
                        .childPipeline(pipeline -> serve(pipeline, service, tls))
                        .bind("127.0.0.1", 0)
                        .await();
                ports.add(Integer.toString(((InetSocketAddress) listener.localAddress()).getPort()));
            }
            System.out.println(ports);
            for (String line = IO.readln(); line != null; line = IO.readln()) {
                System.out.println(REPORT + (line.equals("all") ? allFigures(loops, pool) : connections(loops)));
            }
        }
    }

    private static void serve(ChannelPipeline pipeline, Service service, TlsContext tls) {
        if (service.secure()) {
            pipeline.addLast(tls.newHandler());
        }
        var errors = new ReportUnexpected();
        switch (service.protocol()) {
            case FRAMES ->
                pipeline.addLast(LengthFrames.int32(), ChannelHandler.onRead((ctx, frame) -> ctx.write(frame)));
            case HTTP_1, HTTP_2 ->
                pipeline.addLast(HttpServerCodec.create(exchange ->
                        exchange.addLast(ChannelHandler.onRead(HttpRequest.class, MixedServer::answer), errors)));
            case WEBSOCKET ->
                pipeline.addLast(
                        WebSocketServerCodec.create(),
                        ChannelHandler.onRead(WebSocketMessage.class, (ctx, message) -> ctx.write(message)));
        }
        pipeline.addLast(errors);
    }

    private static void answer(ChannelHandlerContext ctx, HttpRequest request) {
        boolean large = request.target().equals(LARGE_REPLY_PATH);
        ctx.write(HttpResponse.of(200)
                .body(
                        large
                                ? ctx.allocator().copyOf(LARGE_REPLY)
                                : request.body().share()));
    }

    private static long connections(EventLoopGroup loops) {
        return loops.executors().stream()
                .mapToLong(loop -> loop.stats().connections())
                .sum();
    }

    private static String allFigures(EventLoopGroup loops, BufferAllocator pool) throws IOException {
        System.gc();
        long heapBytes =
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        return Stream.of(
                        connections(loops),
                        heapBytes,
                        pool.stats().usedBytes(),
                        pool.stats().reservedBytes(),
                        residentBytes(),
                        new File("/proc/self/fd").list().length,
                        Thread.getAllStackTraces().size())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    private static long residentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .sum();
    }

    /** Closes, as the end of the pipeline would, but prints only the errors that no peer should be able to cause. */
    private static final class ReportUnexpected extends ChannelHandler {
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            if (!(cause instanceof IOException
                    || cause instanceof CodecException
                    || cause instanceof HttpException
                    || cause instanceof WebSocketException
                    || cause instanceof MemoryLimitException)) {
                System.out.println(UNEXPECTED + cause + " at " + Arrays.toString(cause.getStackTrace()));
            }
            ctx.channel().close();
        }
    }
}
