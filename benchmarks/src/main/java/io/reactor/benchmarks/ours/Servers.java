package io.reactor.benchmarks.ours;

import io.reactor.base.EventExecutorGroup;
import io.reactor.benchmarks.shared.TenClasses;
import io.reactor.benchmarks.shared.Work;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.codec.FixedFrames;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.lang.invoke.MethodHandles;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Our servers for the rows that no example fits. */
public final class Servers {
    private static final ChannelHandler REPLY = ChannelHandler.onRead((ctx, message) -> ctx.write(message));

    private Servers() {}

    private static HttpResponse plainText() {
        return HttpResponse.of(200).header("Content-Type", "text/plain");
    }

    private static Consumer<ChannelPipeline> http(ChannelHandler answer) {
        return pipeline -> pipeline.addLast(HttpServerCodec.create(exchange -> exchange.addLast(answer)));
    }

    /** Echoes frames from a handler on another executor. */
    public static final class Staged {
        private Staged() {}

        static void main() throws InterruptedException {
            try (var worker = EventExecutorGroup.create(1)) {
                Serving.serve(
                        pipeline -> pipeline.addLast(LengthFrames.int32(), ChannelHandler.onExecutor(worker, REPLY)));
            }
        }
    }

    /** Echoes frames through ten handlers. */
    public static final class TenHandlers {
        private TenHandlers() {}

        static void main() throws InterruptedException {
            var counters = new TenClasses<>(MethodHandles.lookup(), ByteCounter.class, ChannelHandler.class);
            Serving.serve(pipeline -> pipeline.addLast(LengthFrames.int32())
                    .addLast(counters.instances().toArray(ChannelHandler[]::new))
                    .addLast(REPLY));
        }
    }

    /** Serves frames, HTTP and WebSocket on one loop. */
    public static final class Mixed {
        private Mixed() {}

        static void main() throws InterruptedException {
            ChannelHandler greet = ChannelHandler.onRead(
                    HttpRequest.class,
                    (ctx, request) -> ctx.write(
                            request.path().equals("/plaintext")
                                    ? plainText().body(Work.GREETING)
                                    : HttpResponse.of(404)));
            try (var loops = Serving.oneLoop()) {
                Channel frames =
                        Serving.listen(loops, Work.ANY_PORT, pipeline -> pipeline.addLast(LengthFrames.int32(), REPLY));
                SocketAddress first = Objects.requireNonNull(frames.localAddress());
                Serving.listen(loops, Work.protocolAddress(1, first), http(greet));
                Serving.listen(
                        loops,
                        Work.protocolAddress(2, first),
                        pipeline -> pipeline.addLast(WebSocketServerCodec.create(), REPLY));
                Serving.untilClosed(frames, loops);
            }
        }
    }

    /** Sends each message to all connections, after a greeting that tells each that it has joined. */
    public static final class Broadcast {
        private Broadcast() {}

        static void main() throws InterruptedException {
            var group = new ChannelGroup();
            ChannelHandler relay = ChannelHandler.onRead((_, message) -> group.broadcast(message));
            Serving.serve(pipeline -> {
                pipeline.addLast(FixedFrames.of(Work.BROADCAST_BYTES), relay);
                group.add(pipeline.channel());
                pipeline.channel().write(Buffer.wrap(new byte[1]));
            });
        }
    }

    /** Answers each request with the same large body, from native memory. */
    public static final class Downloads {
        private Downloads() {}

        static void main() throws InterruptedException {
            Buffer body = BufferAllocator.shared().copyOf(Work.largeBody());
            Serving.serve(
                    http(ChannelHandler.onRead((ctx, _) -> ctx.write(plainText().body(body.share())))));
        }
    }

    /** Answers each whole request with the checksum of its body. */
    public static final class Uploads {
        private Uploads() {}

        static void main() throws InterruptedException {
            Serving.serve(http(ChannelHandler.onRead(HttpRequest.class, (ctx, request) -> {
                var checksum = new CRC32C();
                request.body().readWith(checksum::update);
                ctx.write(plainText().body(Long.toString(checksum.getValue())));
            })));
        }
    }

    /** Answers each datagram with a burst of copies. */
    public static final class Bursts {
        private Bursts() {}

        static void main() throws InterruptedException {
            ChannelHandler copies = ChannelHandler.onRead(Datagram.class, (ctx, request) -> {
                for (int i = 0; i < Work.BURST; i++) {
                    ctx.write(request.share());
                }
            });
            try (var loops = Serving.oneLoop()) {
                var bootstrap = new DatagramBootstrap(loops).pipeline(pipeline -> pipeline.addLast(copies));
                Serving.untilClosed(bootstrap.bind("127.0.0.1", 0).await(), loops);
            }
        }
    }
}
