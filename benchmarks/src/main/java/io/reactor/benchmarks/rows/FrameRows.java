package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.EchoLoad;
import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.load.PacedLoad;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.network.MemoryRow;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.report.Goal;
import java.util.List;

/** Frames behind a length, from 1 byte to 16 MiB and from 1 connection to 10,000. */
final class FrameRows {
    static final NettyPipeline[] ENCODERS = {NettyPipeline.FRAMES_COPIED, NettyPipeline.FRAMES_PREPENDED};
    private static final OurServer EXAMPLE = OurServer.example("frames");

    static final NetworkRow PIPELINED = new NetworkRow(
            "frames-pipelined",
            "64-byte frames, 64 connections, 128 in flight each",
            Goal.times(3),
            frames(64, 128, 64),
            EXAMPLE,
            ENCODERS);
    static final NetworkRow SINGLE = PIPELINED.with(
            frames(256, 1, 64),
            "frames-single",
            "64-byte frames, 256 connections, 1 in flight",
            Goal.times(1.15).lean());
    static final MemoryRow IDLE_MEMORY = new MemoryRow(PIPELINED.with(
            frames(10_000, 1, 64),
            "idle-memory",
            "10,000 idle connections with a frame codec, after one exchange each",
            Goal.TWICE));

    private FrameRows() {}

    static List<NetworkRow> all() {
        return List.of(
                PIPELINED,
                PIPELINED.with(
                        frames(64, 128, 1),
                        "frames-1-byte",
                        "1-byte frames, 64 connections, 128 in flight each",
                        Goal.TWICE),
                PIPELINED.with(
                        frames(64, 16, 1 << 10),
                        "frames-1-kib",
                        "1 KiB frames, 64 connections, 16 in flight each",
                        Goal.LEAN),
                large("frames-64-kib", "64 KiB frames, 16 connections, 1 in flight", frames(16, 1, 64 << 10)),
                large("frames-1-mib", "1 MiB frames, 4 connections, 1 in flight", frames(4, 1, 1 << 20)),
                large("frames-16-mib", "16 MiB frames, 2 connections, 1 in flight", frames(2, 1, 16 << 20)),
                SINGLE,
                SINGLE.with(
                        frames(1, 1, 64),
                        "frames-1-connection",
                        "64-byte frames, 1 connection, 1 in flight",
                        Goal.LEAN),
                SINGLE.with(
                        frames(10_000, 1, 64),
                        "frames-10k-connections",
                        "64-byte frames, 10,000 connections, 1 in flight",
                        Goal.LEAN),
                SINGLE.with(
                        new PacedLoad(frames(64, 1, 64), 40_000),
                        "latency-frames",
                        "64-byte frames at 40,000 a second, over 64 connections",
                        Goal.LEVEL),
                PIPELINED.with(
                        NettyPipeline.FRAMES_HAND_BATCHED,
                        "frames-hand-batched",
                        "Netty's handler batches its replies",
                        Goal.LEAN),
                PIPELINED.with(
                        NettyPipeline.FRAMES_UNTUNED, "frames-usual-netty", "Netty is as usually written", Goal.TWICE));
    }

    private static Load frames(int connections, int inFlight, int payloadBytes) {
        return new EchoLoad(connections, inFlight, payloadBytes, true);
    }

    private static NetworkRow large(String name, String work, Load load) {
        return new NetworkRow(
                name, work, Goal.LEAN, load, EXAMPLE, NettyPipeline.FRAMES_COMPOSITE, NettyPipeline.FRAMES_LARGE);
    }
}
