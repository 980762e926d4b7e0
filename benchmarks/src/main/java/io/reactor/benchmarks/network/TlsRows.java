package io.reactor.benchmarks.network;

import static io.reactor.benchmarks.network.OurServer.example;

import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTls;
import io.reactor.benchmarks.report.Table;
import java.util.List;
import java.util.stream.Stream;

/**
 * The TLS rows. Each is measured with both sides on the JDK's engine, and with OpenSSL against BoringSSL. The JDK's TLS
 * is much code to compile on one core, so steady figures need {@code --warmup 10}.
 */
final class TlsRows {
    private static final List<NettyPipeline> FRAMES =
            List.of(NettyPipeline.FRAMES_COPIED, NettyPipeline.FRAMES_PREPENDED);
    private static final List<NettyPipeline> SMALL = List.of(NettyPipeline.ECHO_SMALL);

    private TlsRows() {}

    static List<NetworkRow> all() {
        return Stream.of(
                        pair(
                                "pipelined",
                                "64-byte frames, 64 connections, 128 in flight each",
                                "2.5×",
                                "2.5×",
                                new EchoLoad(64, 128, 64, true),
                                "frames",
                                FRAMES),
                        pair(
                                "single",
                                "64-byte frames, 256 connections, 1 in flight",
                                "1.25×",
                                "1.3×",
                                new EchoLoad(256, 1, 64, true),
                                "frames",
                                FRAMES),
                        pair(
                                "echo",
                                "16 KiB echo, 64 connections, 1 in flight",
                                "1.25×",
                                "1.1×",
                                new EchoLoad(64, 1, 16 << 10, false),
                                "echo",
                                List.of(NettyPipeline.ECHO)),
                        pair(
                                "http",
                                "a browser's GET, 64 connections, 16 pipelined",
                                Table.NONE,
                                "2×",
                                new HttpLoad(64, 16, true),
                                "http",
                                List.of(NettyPipeline.HTTP)),
                        pair(
                                "handshakes",
                                "full handshake, echo 64 bytes and close, 32 at a time",
                                "1×",
                                "1×",
                                new HandshakeLoad(32, 64, false),
                                "echo",
                                SMALL),
                        pair(
                                "resumed",
                                "resumed handshake, echo 64 bytes and close, 32 at a time",
                                "1×",
                                "1×",
                                new HandshakeLoad(32, 64, true),
                                "echo",
                                SMALL))
                .flatMap(List::stream)
                .toList();
    }

    static List<MemoryRow> idleMemory() {
        String work = "10,000 idle connections with a frame codec, after one exchange each";
        return pair("idle-memory", work, Table.NONE, "under 1×", new EchoLoad(10_000, 1, 64, true), "frames", FRAMES)
                .stream()
                .map(MemoryRow::new)
                .toList();
    }

    private static List<NetworkRow> pair(
            String name,
            String work,
            String goal,
            String nativeGoal,
            Load load,
            String example,
            List<NettyPipeline> pipelines) {
        return List.of(
                new NetworkRow(
                        "tls-jdk-" + name,
                        "TLS: " + work,
                        goal,
                        new TlsLoad(load, NettyTls.JDK),
                        example(example, "--tls-engine", "jdk"),
                        pipelines),
                new NetworkRow(
                        "tls-boringssl-" + name,
                        "as tls-jdk-" + name + ", but on our default engine against Netty on BoringSSL",
                        nativeGoal,
                        new TlsLoad(load, NettyTls.BORINGSSL),
                        example(example),
                        pipelines));
    }
}
