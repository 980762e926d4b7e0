package io.reactor.docs;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.WaterMarks;
import io.reactor.codec.ExpansionLimit;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.rtsp.RtspCodec;
import io.reactor.http.websocket.WebSocketServerCodec;
import io.reactor.tls.TlsContext;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Where the code keeps each figure of defaults.md. Options are asked of real channels. Builders have no getters, so their
 * fields are read.
 */
final class Defaults {
    static final Map<String, Object> BUILDERS = Map.of(
            "Loops", EventLoopGroup.builder(),
            "Allocator", BufferAllocator.builder(),
            "Pool", poolBuilder(),
            "TLS", TlsContext.forClient(),
            "HTTP server", HttpServerCodec.builder(),
            "HTTP client", HttpClientCodec.builder(),
            "WebSocket", WebSocketServerCodec.builder(),
            "RTSP", RtspCodec.builder());

    private final Map<String, List<Object>> rows = new HashMap<>();

    Map<String, List<Object>> all() throws Exception {
        options();
        settings();
        fixedLimits();
        return rows;
    }

    private void options() throws Exception {
        try (var loops = EventLoopGroup.builder().threads(1).build()) {
            var accepted = new CompletableFuture<Channel>();
            Channel listener = new ServerBootstrap(loops)
                    .childPipeline(p -> accepted.complete(p.channel()))
                    .bind("localhost", 0)
                    .await();
            Channel client = new Bootstrap(loops)
                    .pipeline(_ -> {})
                    .connect(listener.localAddress())
                    .await();
            Channel udp = new DatagramBootstrap(loops)
                    .pipeline(_ -> {})
                    .bind("localhost", 0)
                    .await();
            for (Field option : ChannelOption.class.getFields()) {
                row(option.getName(), client.option((ChannelOption<?>) option.get(null)));
            }
            row(
                    "SO_REUSEADDR",
                    Stream.of(listener, client)
                            .map(channel -> channel.option(ChannelOption.SO_REUSEADDR))
                            .toArray());
            row(
                    "PAUSE_ON_BACKLOG",
                    Stream.of(accepted.get(), udp, client)
                            .map(channel -> channel.option(ChannelOption.PAUSE_ON_BACKLOG))
                            .toArray());
            WaterMarks marks = client.option(ChannelOption.WATER_MARKS);
            row("WATER_MARKS", marks.lowBytes(), marks.highBytes());
        }
    }

    private void settings() throws ReflectiveOperationException {
        fields("Loops", "transport ioPercent busyPoll blockedLoopWarning");
        fields("Allocator", "limitBytes leakCheck");
        fields(
                "Pool",
                "maxConnections maxWaiters acquireTimeout maxIdleTime maxLifetime backoff=firstBackoff,maxBackoff");
        fields("TLS", "protocols cipherSuites clientAuth engine handshakeTimeout");
        fields("HTTP", "maxLineBytes maxHeadBytes maxHeaders maxBodyBytes idleTimeout");
        fields("HTTP server", "headTimeout http2=speaksHttp2 compression=compresses minBodyBytesPerSecond");
        fields("HTTP client", "headTimeout decompression=decompresses interimResponses=deliversInterim");
        fields("HTTP client", "http2PriorKnowledge=priorKnowledge");
        fields("HTTP/2", "maxConcurrentStreams=maxStreams streamWindowBytes maxResetsPerSecond");
        fields(
                "WebSocket",
                "maxMessageBytes fragments=deliversFragments compression=compresses closeTimeout pingInterval");
        fields("RTSP", "maxHeadBytes maxHeaders maxBodyBytes messageTimeout");

        int threads = (int) field(BUILDERS.get("Loops"), "threads");
        row("Loops: threads", threads / Runtime.getRuntime().availableProcessors());
        row("Group: maxBacklogBytes", field(new ChannelGroup(), "maxBacklogBytes"));
        row("Codecs: maxFrameBytes", field(LengthFrames.builder(), "maxFrameBytes"));
        row("Codecs: ExpansionLimit", ExpansionLimit.DEFAULT.allowanceBytes(), ExpansionLimit.DEFAULT.ratio());
        constants("Codecs: maxLineBytes", "codec.DelimitedFrames", "DEFAULT_MAX_LINE_BYTES");
    }

    private void fixedLimits() throws ReflectiveOperationException {
        constants("Loops: graceful part of close()", "base.internal.ExecutorBase", "DEFAULT_SHUTDOWN_DEADLINE");
        constants("Allocator: allocations for each leak sample", "buffer.internal.BlockAllocator", "SAMPLE_INTERVAL");
        constants("Allocator: memory kept when idle", "buffer.internal.Chunks", "MAX_STANDARD_BYTES");
        constants("Allocator: cache of a thread", "buffer.internal.ThreadCache", "MAX_BYTES_PER_SHELF");
        constants("Allocator: stall near the limit", "channel.internal.MemoryHolder", "STALLED_AFTER_NANOS");
        constants("Listeners: queued handshakes", "channel.internal.Acceptor", "MAX_CHILDREN_KEPT_WAITING");
        constants("Channels: size of an object", "channel.spi.MessageSize", "NOMINAL_BYTES");
        constants("Channels: piece of a transfer", "channel.internal.TransferReader", "CHUNK_BYTES");
        constants("Channels: window of an in-VM pipe", "channel.local.Pipe", "WINDOW_BYTES");
        constants("Connections: receive buffer", "channel.readiness.ReceiveSizer", "MIN_BYTES", "MAX_BYTES");
        constants("Connections: head start of an address", "channel.internal.Connector", "HEAD_START_NANOS");
        constants("Connections: lookups", "channel.internal.SystemResolver", "MAX_THREADS", "MAX_WAITING_NAMES");
        constants("Connections: grace for a first request", "channel.internal.Drain", "FIRST_REQUEST_NANOS");
        constants("Connections: close after a drain's deadline", "channel.internal.Drain", "CLOSE_NANOS");
        constants("TLS: waiting handshakes", "tls.Handshake", "MAX_WAITING_HANDSHAKES");
        constants("TLS: records in a handshake", "tls.Handshake", "MAX_RECORDS");
        constants("TLS: life of a session", "natives.openssl.NativeContext", "SESSION_LIFETIME");
        constants("TLS: iterations of a PEM key's encryption", "tls.KeyDecryption", "MAX_ITERATIONS");
        constants("HTTP: fields of a form", "http.Parameters", "MAX_FORM_FIELDS");
        constants("HTTP server: smallest body to compress", "http.internal.exchange.ContentCoding", "MIN_BYTES");
        constants("HTTP server: a relay's wait for 100 Continue", "http.RelayedExchange", "CONTINUE_WAIT_MILLIS");
        constants("HTTP/2: idle frames", "http.internal.http2.FloodGuard", "IDLE_FRAMES_PER_SECOND");
        constants("HTTP/2: burst of resets or idle frames", "http.internal.http2.FloodGuard", "BURST_SECONDS");
        constants("HTTP/2: header block", "http.internal.http2.HeaderList", "EXCESS_FACTOR");
        constants("HTTP/2: settings in a frame", "http.internal.http2.FrameReader", "MAX_SETTINGS_IN_A_FRAME");
        constants("HTTP/2: unread control frames", "http.internal.http2.FrameWriter", "MAX_UNREAD_CONTROL_FRAMES");
        constants("HTTP/2: unanswered bodies", "http.internal.http2.BodyBudget", "LARGEST_BODIES_AT_ONCE");
        constants("HTTP/2: finished streams still open", "http.internal.http2.Http2Server", "MAX_LINGERING_STREAMS");
        constants("Logging: message shown", "channel.LoggingHandler", "MAX_SHOWN");
    }

    private void row(String name, Object... values) {
        rows.put(
                name,
                Arrays.stream(values)
                        .<Object>flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                        .filter(value -> !value.equals(""))
                        .toList());
    }

    /** Takes settings as {@code name}, or as {@code name=field,field} where the builder's fields are called otherwise. */
    private void fields(String part, String settings) throws ReflectiveOperationException {
        Object builder = BUILDERS.get(part.matches("HTTP(/2)?") ? "HTTP server" : part);
        for (String setting : settings.split(" ", -1)) {
            List<String> names = List.of(setting.split("[=,]", -1));
            var values = new ArrayList<>();
            for (String name : names.size() == 1 ? names : names.subList(1, names.size())) {
                values.add(field(builder, name));
            }
            row(part + ": " + names.getFirst(), values.toArray());
        }
    }

    private void constants(String row, String className, String... names) throws ReflectiveOperationException {
        var values = new ArrayList<>();
        for (String name : names) {
            Object value = find(
                            Class.forName(
                                    "io.reactor." + className, false, getClass().getClassLoader()),
                            name)
                    .get(null);
            values.add(name.endsWith("_MILLIS") ? Duration.ofMillis(((Number) value).longValue()) : value);
        }
        row(row, values.toArray());
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        return find(owner.getClass(), name).get(owner);
    }

    private static Field find(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(declared -> declared.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchFieldException(owner.getName() + "." + name));
        field.setAccessible(true);
        return field;
    }

    private static ChannelPool.Builder poolBuilder() {
        try (var loops = EventLoopGroup.builder().threads(1).build()) {
            return ChannelPool.builder(new Bootstrap(loops).pipeline(_ -> {}), LocalAddress.of("unused"));
        }
    }
}
