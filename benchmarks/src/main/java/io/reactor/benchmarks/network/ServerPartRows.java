package io.reactor.benchmarks.network;

import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.report.Table;
import java.util.List;

/** The rows for threading models and the ready-made parts of a server. */
final class ServerPartRows {
    private ServerPartRows() {}

    static List<NetworkRow> all() {
        return List.of(
                new NetworkRow(
                        "stage",
                        "64-byte frames answered on another executor, 64 connections, 32 in flight each",
                        "2×",
                        new EchoLoad(64, 32, 64, true),
                        OurServer.program(PartServers.Staged.class),
                        List.of(NettyPipeline.FRAMES_STAGED)),
                new NetworkRow(
                        "broadcast",
                        "bursts of 64 messages of 64 bytes to 1,000 members",
                        "2×",
                        new BroadcastLoad(1000, 64, PartServers.BROADCAST_BYTES),
                        OurServer.program(PartServers.Broadcast.class),
                        List.of(NettyPipeline.BROADCAST)),
                new NetworkRow(
                        "proxy",
                        "16 KiB echo through a TCP proxy, 64 connections, 1 in flight",
                        "1.1×",
                        new ProxyLoad(new EchoLoad(64, 1, 16 << 10, false)),
                        OurServer.example("proxy"),
                        List.of(NettyPipeline.PROXY)),
                new NetworkRow(
                        "blocking",
                        "64-byte echo in blocking style, 256 connections, against plain JDK sockets on virtual threads",
                        Table.NONE,
                        new EchoLoad(256, 1, 64, false),
                        OurServer.example("blocking-echo"),
                        List.of()));
    }
}
