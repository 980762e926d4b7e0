package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.AnsweringLoad;
import io.reactor.benchmarks.load.EchoLoad;
import io.reactor.benchmarks.load.MixedLoad;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.ours.Clients;
import io.reactor.benchmarks.ours.Servers;
import io.reactor.benchmarks.report.Goal;
import java.util.List;

/** Other ways to use the library than one handler on a server's loop. */
final class InterfaceRows {
    private InterfaceRows() {}

    static List<NetworkRow> all() {
        var httpClient = new NetworkRow(
                "client-http",
                "the client's side of a GET, 64 connections, 16 pipelined",
                Goal.TWICE,
                new AnsweringLoad(64, 16, true),
                OurServer.program(Clients.OfHttp.class),
                NettyPipeline.HTTP_CLIENT);
        return List.of(
                new NetworkRow(
                        "stage",
                        "64-byte frames answered on another executor, 64 connections, 32 in flight each",
                        Goal.TWICE,
                        new EchoLoad(64, 32, 64, true),
                        OurServer.program(Servers.Staged.class),
                        NettyPipeline.FRAMES_STAGED),
                new NetworkRow(
                        "blocking",
                        "64-byte echo in blocking style, 256 connections, 1 in flight",
                        Goal.LEVEL,
                        SocketRows.ECHO_SMALL.load(),
                        OurServer.example("blocking-echo")),
                new NetworkRow(
                        "ten-handlers",
                        "as frames-pipelined, but through ten handlers of different classes",
                        Goal.TWICE,
                        FrameRows.PIPELINED.load(),
                        OurServer.program(Servers.TenHandlers.class),
                        NettyPipeline.FRAMES_TEN_HANDLERS),
                new NetworkRow(
                        "mixed-protocols",
                        "frames, HTTP and WebSocket on one loop, 32 connections each, 16 in flight",
                        Goal.TWICE,
                        new MixedLoad(32, 16),
                        OurServer.program(Servers.Mixed.class),
                        NettyPipeline.MIXED),
                new NetworkRow(
                        "client-frames",
                        "the client's side of frames-pipelined",
                        Goal.TWICE,
                        new AnsweringLoad(64, 128, false),
                        OurServer.program(Clients.OfFrames.class),
                        NettyPipeline.FRAMES_CLIENT),
                httpClient,
                httpClient.with(
                        new AnsweringLoad(64, 1, true),
                        "client-http-single",
                        "the client's side of a GET, 64 connections, 1 in flight",
                        Goal.LEAN));
    }
}
