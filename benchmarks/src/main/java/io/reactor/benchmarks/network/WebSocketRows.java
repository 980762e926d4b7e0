package io.reactor.benchmarks.network;

import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.report.Table;
import java.util.List;

/** The WebSocket rows. Netty checks UTF-8 only in the row for text. */
final class WebSocketRows {
    private WebSocketRows() {}

    static List<NetworkRow> all() {
        return List.of(
                row(
                        "ws-pipelined",
                        "64 binary bytes, 64 connections, 64 in flight each",
                        "2×",
                        new WebSocketLoad(64, 64, 64, false)),
                row(
                        "ws-large",
                        "16 KiB of binary, 64 connections, 1 in flight",
                        "1.25×",
                        new WebSocketLoad(64, 1, 16 << 10, false)),
                row(
                        "ws-text",
                        "16 KiB of ASCII, 64 connections, 1 in flight",
                        Table.NONE,
                        new WebSocketLoad(64, 1, 16 << 10, true)));
    }

    private static NetworkRow row(String name, String work, String goal, WebSocketLoad load) {
        NettyPipeline netty = load.text() ? NettyPipeline.WEBSOCKET_TEXT : NettyPipeline.WEBSOCKET;
        return new NetworkRow(name, "WebSocket: " + work, goal, load, OurServer.example("ws"), List.of(netty));
    }
}
