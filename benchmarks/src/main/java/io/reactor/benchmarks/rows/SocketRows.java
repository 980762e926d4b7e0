package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.BroadcastLoad;
import io.reactor.benchmarks.load.ChurnLoad;
import io.reactor.benchmarks.load.DatagramLoad;
import io.reactor.benchmarks.load.EchoLoad;
import io.reactor.benchmarks.load.FileLoad;
import io.reactor.benchmarks.load.ProxyLoad;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.ours.Servers;
import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.shared.Work;
import java.util.List;

/** Bytes with no codec, new connections, datagrams, files and ready-made parts. */
final class SocketRows {
    static final NetworkRow ECHO = new NetworkRow(
            "echo",
            "16 KiB echo, 64 connections, 1 in flight",
            Goal.times(1.05),
            new EchoLoad(64, 1, 16 << 10, false),
            OurServer.example("echo"),
            NettyPipeline.ECHO);
    static final NetworkRow ECHO_SMALL = new NetworkRow(
            "echo-small",
            "64-byte echo, 256 connections, 1 in flight",
            Goal.times(1.15),
            new EchoLoad(256, 1, 64, false),
            OurServer.example("echo"),
            NettyPipeline.ECHO_SMALL);

    private SocketRows() {}

    static List<NetworkRow> all() {
        var bursts = new NetworkRow(
                "udp-bursts",
                "32 datagrams of 1,200 bytes for each request, 8 peers",
                Goal.TWICE,
                new DatagramLoad(8, 1200, Work.BURST),
                OurServer.program(Servers.Bursts.class),
                NettyPipeline.UDP_BURSTS);
        return List.of(
                ECHO,
                ECHO_SMALL,
                ECHO_SMALL.with(
                        new ChurnLoad(32, 64),
                        "churn",
                        "connect, echo 64 bytes and close, 32 at a time",
                        Goal.times(1.3)),
                new NetworkRow(
                        "udp-echo",
                        "64-byte datagrams, 64 peers, 1 in flight",
                        Goal.LEVEL,
                        new DatagramLoad(64, 64, 1),
                        OurServer.example("udp"),
                        NettyPipeline.UDP_ECHO,
                        NettyPipeline.UDP_ECHO_UNBATCHED),
                bursts,
                bursts.with(
                        NettyPipeline.UDP_HAND_SEGMENTED,
                        "udp-hand-segmented",
                        "Netty's handler builds segmented packets",
                        Goal.LEAN),
                new NetworkRow(
                        "file",
                        "a cached 4 MiB file, 4 connections, 1 in flight",
                        Goal.LEVEL,
                        new FileLoad(4, 4 << 20),
                        OurServer.example("file-server"),
                        NettyPipeline.FILES),
                new NetworkRow(
                        "broadcast",
                        "bursts of 64 messages of 64 bytes to 1,000 members",
                        Goal.TWICE,
                        new BroadcastLoad(1000, 64, Work.BROADCAST_BYTES),
                        OurServer.program(Servers.Broadcast.class),
                        NettyPipeline.BROADCAST),
                new NetworkRow(
                        "proxy",
                        "16 KiB echo through a TCP proxy, 64 connections, 1 in flight",
                        Goal.times(1.1),
                        new ProxyLoad(ECHO.load()),
                        OurServer.example("proxy"),
                        NettyPipeline.PROXY));
    }
}
