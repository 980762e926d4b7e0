package io.reactor.benchmarks.network;

import static io.reactor.benchmarks.netty.NettyPipeline.ECHO;
import static io.reactor.benchmarks.netty.NettyPipeline.ECHO_SMALL;
import static io.reactor.benchmarks.netty.NettyPipeline.FILES;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_COPIED;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_HAND_BATCHED;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_PREPENDED;
import static io.reactor.benchmarks.netty.NettyPipeline.UDP_BURSTS;
import static io.reactor.benchmarks.netty.NettyPipeline.UDP_ECHO;
import static io.reactor.benchmarks.netty.NettyPipeline.UDP_ECHO_UNBATCHED;
import static io.reactor.benchmarks.netty.NettyPipeline.UDP_HAND_SEGMENTED;
import static io.reactor.benchmarks.network.OurServer.example;

import io.reactor.benchmarks.harness.Row;
import io.reactor.benchmarks.netty.NettyDatagrams;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.report.Table;
import java.util.List;
import java.util.stream.Stream;

/**
 * A load on a server.
 *
 * @param goal the ratio to reach in messages per second of server CPU
 * @param pipelines Netty's ways to do the same, the likely best first. With none, the rival is plain JDK sockets.
 */
public record NetworkRow(
        String name, String work, String goal, Load load, OurServer ours, List<NettyPipeline> pipelines)
        implements Row {
    private static final Load PIPELINED_FRAMES = new EchoLoad(64, 128, 64, true);
    private static final Load BURSTS = new DatagramLoad(8, 1200, NettyDatagrams.BURST);
    private static final List<NettyPipeline> ENCODERS = List.of(FRAMES_COPIED, FRAMES_PREPENDED);

    private static final List<NetworkRow> PLAIN = List.of(
            new NetworkRow(
                    "frames-pipelined",
                    "64-byte frames, 64 connections, 128 in flight each",
                    "3×",
                    PIPELINED_FRAMES,
                    example("frames"),
                    ENCODERS),
            new NetworkRow(
                    "frames-hand-batched",
                    "as frames-pipelined, but Netty's handler batches its replies",
                    Table.NONE,
                    PIPELINED_FRAMES,
                    example("frames"),
                    List.of(FRAMES_HAND_BATCHED)),
            new NetworkRow(
                    "frames-single",
                    "64-byte frames, 256 connections, 1 in flight",
                    "1.15×, on 0.33× the user CPU",
                    new EchoLoad(256, 1, 64, true),
                    example("frames"),
                    ENCODERS),
            new NetworkRow(
                    "echo",
                    "16 KiB echo, 64 connections, 1 in flight",
                    "1.05×",
                    new EchoLoad(64, 1, 16 << 10, false),
                    example("echo"),
                    List.of(ECHO)),
            new NetworkRow(
                    "echo-small",
                    "64-byte echo, 256 connections, 1 in flight",
                    "1.15×",
                    new EchoLoad(256, 1, 64, false),
                    example("echo"),
                    List.of(ECHO_SMALL)),
            new NetworkRow(
                    "churn",
                    "connect, echo 64 bytes and close, 32 at a time",
                    "1.3×",
                    new ChurnLoad(32, 64),
                    example("echo"),
                    List.of(ECHO_SMALL)),
            new NetworkRow(
                    "udp-echo",
                    "64-byte datagrams, 64 peers, 1 in flight",
                    "1×",
                    new DatagramLoad(64, 64, 1),
                    example("udp"),
                    List.of(UDP_ECHO, UDP_ECHO_UNBATCHED)),
            new NetworkRow(
                    "udp-bursts",
                    "32 datagrams of 1,200 bytes for each request, 8 peers",
                    "2×",
                    BURSTS,
                    OurServer.program(BurstServer.class),
                    List.of(UDP_BURSTS)),
            new NetworkRow(
                    "udp-hand-segmented",
                    "as udp-bursts, but Netty's handler builds segmented packets",
                    Table.NONE,
                    BURSTS,
                    OurServer.program(BurstServer.class),
                    List.of(UDP_HAND_SEGMENTED)),
            new NetworkRow(
                    "file",
                    "a cached 4 MiB file, 4 connections, 1 in flight",
                    "1×",
                    new FileLoad(4, 4 << 20),
                    example("file-server"),
                    List.of(FILES)));

    public static final List<NetworkRow> ALL = Stream.of(
                    PLAIN, ServerPartRows.all(), TlsRows.all(), HttpRows.all(), Http2Rows.all(), WebSocketRows.all())
            .flatMap(List::stream)
            .toList();
}
