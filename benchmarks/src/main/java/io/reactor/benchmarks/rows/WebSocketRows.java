package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.WebSocketLoad;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.report.Goal;
import java.util.List;

/** The WebSocket rows. Tuned Netty checks UTF-8 only in the rows for text. */
final class WebSocketRows {
    private WebSocketRows() {}

    static List<NetworkRow> all() {
        NetworkRow pipelined = row(
                "ws-pipelined",
                "64 binary bytes, 64 connections, 64 in flight each",
                Goal.TWICE,
                new WebSocketLoad(64, 64, 64, false));
        return List.of(
                pipelined,
                pipelined.with(
                        NettyPipeline.WEBSOCKET_UNTUNED, "ws-usual-netty", "Netty is as usually written", Goal.TWICE),
                row(
                        "ws-large",
                        "16 KiB of binary, 64 connections, 1 in flight",
                        Goal.times(1.25),
                        new WebSocketLoad(64, 1, 16 << 10, false)),
                row(
                        "ws-text-small",
                        "64 bytes of ASCII, 64 connections, 64 in flight each",
                        Goal.TWICE,
                        new WebSocketLoad(64, 64, 64, true)),
                row(
                        "ws-text-large",
                        "16 KiB of ASCII, 64 connections, 1 in flight",
                        Goal.TWICE,
                        new WebSocketLoad(64, 1, 16 << 10, true)));
    }

    private static NetworkRow row(String name, String work, Goal goal, WebSocketLoad load) {
        NettyPipeline netty = load.text() ? NettyPipeline.WEBSOCKET_TEXT : NettyPipeline.WEBSOCKET;
        return new NetworkRow(name, "WebSocket: " + work, goal, load, OurServer.example("ws"), netty);
    }
}
