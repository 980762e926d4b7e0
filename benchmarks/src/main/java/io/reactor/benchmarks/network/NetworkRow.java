package io.reactor.benchmarks.network;

import static io.reactor.benchmarks.netty.NettyPipeline.ECHO;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_COPIED;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_HAND_BATCHED;
import static io.reactor.benchmarks.netty.NettyPipeline.FRAMES_PREPENDED;

import io.reactor.benchmarks.harness.Row;
import io.reactor.benchmarks.harness.Table;
import io.reactor.benchmarks.netty.NettyPipeline;
import java.util.List;

/**
 * A load on a server.
 *
 * @param goal the ratio to reach in messages per second of server CPU
 * @param example our side, as a command of ./run
 * @param pipelines Netty's ways to do the same, the likely best first
 */
public record NetworkRow(
        String name, String work, String goal, Load load, String example, List<NettyPipeline> pipelines)
        implements Row {
    private static final Load PIPELINED_FRAMES = new Load(64, 128, 64, true);
    private static final List<NettyPipeline> ENCODERS = List.of(FRAMES_COPIED, FRAMES_PREPENDED);

    public static final List<NetworkRow> ALL = List.of(
            new NetworkRow(
                    "frames-pipelined",
                    "64-byte frames, 64 connections, 128 in flight each",
                    "3×",
                    PIPELINED_FRAMES,
                    "frames",
                    ENCODERS),
            new NetworkRow(
                    "frames-hand-batched",
                    "as frames-pipelined, but Netty's handler batches its replies",
                    Table.NONE,
                    PIPELINED_FRAMES,
                    "frames",
                    List.of(FRAMES_HAND_BATCHED)),
            new NetworkRow(
                    "frames-single",
                    "64-byte frames, 256 connections, 1 in flight",
                    "1.15×, on 0.33× the user CPU",
                    new Load(256, 1, 64, true),
                    "frames",
                    ENCODERS),
            new NetworkRow(
                    "echo",
                    "16 KiB echo, 64 connections, 1 in flight",
                    "1.05×",
                    new Load(64, 1, 16 << 10, false),
                    "echo",
                    List.of(ECHO)));
}
