package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.HttpBodyLoad;
import io.reactor.benchmarks.load.HttpLoad;
import io.reactor.benchmarks.load.PacedLoad;
import io.reactor.benchmarks.load.TlsLoad;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTls;
import io.reactor.benchmarks.network.H2Load;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.ours.Servers;
import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.shared.Work;
import java.util.List;

/** HTTP/1.1 and HTTP/2. */
final class HttpRows {
    private static final OurServer EXAMPLE = OurServer.example("http");
    private static final OurServer DOWNLOADS = OurServer.program(Servers.Downloads.class);

    static final NetworkRow PIPELINED = new NetworkRow(
            "http-pipelined",
            "a browser's GET, 64 connections, 16 pipelined",
            Goal.TWICE,
            new HttpLoad(64, 16, false),
            EXAMPLE,
            NettyPipeline.HTTP);

    private HttpRows() {}

    static List<NetworkRow> all() {
        var http2 = new NetworkRow(
                "http2-small",
                "13-byte responses, 16 connections of 32 streams",
                Goal.times(2.5),
                new H2Load(16, 32, Work.GREETING.length(), false),
                EXAMPLE,
                NettyPipeline.HTTP2);
        return List.of(
                PIPELINED,
                PIPELINED.with(
                        new HttpLoad(256, 1, false),
                        "http-single",
                        "a browser's GET, 256 connections, 1 in flight",
                        Goal.times(1.3).lean()),
                PIPELINED.with(
                        new PacedLoad(new HttpLoad(64, 1, false), 40_000),
                        "latency-http",
                        "a browser's GET at 40,000 a second, over 64 connections",
                        Goal.LEVEL),
                PIPELINED.with(
                        NettyPipeline.HTTP_UNTUNED, "http-usual-netty", "Netty is as usually written", Goal.TWICE),
                new NetworkRow(
                        "http-download",
                        "1 MiB responses, 4 connections",
                        Goal.LEAN,
                        HttpBodyLoad.download(4),
                        DOWNLOADS,
                        NettyPipeline.HTTP_DOWNLOAD),
                new NetworkRow(
                        "http-upload",
                        "1 MiB requests, read whole, 4 connections",
                        Goal.LEAN,
                        HttpBodyLoad.upload(4),
                        OurServer.program(Servers.Uploads.class),
                        NettyPipeline.HTTP_UPLOAD),
                new NetworkRow(
                        "http-chunked",
                        "128 chunks of 256 bytes, streamed back, 16 connections",
                        Goal.TWICE,
                        HttpBodyLoad.chunkedEcho(16, 128, 256),
                        EXAMPLE,
                        NettyPipeline.HTTP_ECHO),
                http2,
                new NetworkRow(
                        "http2-tls",
                        "as http2-small, under TLS on the JDK's engine",
                        Goal.TWICE,
                        new TlsLoad(new H2Load(16, 32, Work.GREETING.length(), true), NettyTls.JDK),
                        EXAMPLE.onJdkTls(),
                        NettyPipeline.HTTP2),
                new NetworkRow(
                        "http2-large",
                        "1 MiB responses, 4 connections of 4 streams",
                        Goal.times(1.2),
                        new H2Load(4, 4, Work.LARGE_BODY_BYTES, false),
                        DOWNLOADS,
                        NettyPipeline.HTTP2_LARGE));
    }
}
