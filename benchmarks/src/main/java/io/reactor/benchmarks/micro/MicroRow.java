package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.trial.NettyChoices;
import io.reactor.benchmarks.trial.TunedRow;
import java.util.List;

/**
 * A pair of JMH benchmarks.
 *
 * @param method the name of both methods in {@code type}, without their endings {@code Reactor} and {@code Netty}
 * @param choice what to vary to find Netty's best
 */
public record MicroRow(String name, String work, Goal goal, Class<?> type, String method, Choice choice)
        implements TunedRow {
    public static final List<MicroRow> ALL = List.of(
            new MicroRow(
                    "allocate-small",
                    "allocate and release 256 B on a loop",
                    Goal.TWICE,
                    Allocation.class,
                    "small",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "allocate-large",
                    "allocate and release 64 KiB on a loop",
                    Goal.TWICE,
                    Allocation.class,
                    "large",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "allocate-off-loop",
                    "allocate and release 256 B on a plain thread",
                    Goal.TWICE,
                    Allocation.class,
                    "offLoop",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "handoff-burst",
                    "hand a task to a loop, in bursts of 1,000",
                    Goal.TWICE,
                    HandOff.class,
                    "burst",
                    Choice.TRANSPORT),
            new MicroRow(
                    "handoff-round-trip",
                    "hand a task to a loop and see it run, back to back",
                    Goal.TWICE,
                    HandOff.class,
                    "roundTrip",
                    Choice.TRANSPORT),
            new MicroRow(
                    "handoff-wake",
                    "hand a task to a sleeping loop and see it run",
                    Goal.LEVEL,
                    HandOff.class,
                    "wake",
                    Choice.TRANSPORT),
            new MicroRow(
                    "foreign-writes",
                    "write 64 B to a connection from another thread, in bursts of 500",
                    Goal.TWICE,
                    ForeignWrites.class,
                    "burst",
                    Choice.TRANSPORT),
            new MicroRow("timer-alone", "set and cancel a timer", Goal.TWICE, Timers.class, "alone", Choice.NONE),
            new MicroRow(
                    "timer-million",
                    "set and cancel a timer, with a million pending",
                    Goal.TWICE,
                    Timers.class,
                    "crowded",
                    Choice.NONE),
            new MicroRow(
                    "timer-brief",
                    "set and cancel a timer of under a second",
                    Goal.TWICE,
                    Timers.class,
                    "brief",
                    Choice.NONE),
            new MicroRow(
                    "buffer-primitives",
                    "write and read 64 numbers of four widths",
                    Goal.LEVEL,
                    BufferAccess.class,
                    "primitives",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "buffer-bulk",
                    "copy 1 KiB into a buffer and out again",
                    Goal.LEVEL,
                    BufferAccess.class,
                    "bulk",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "pipeline-inbound", "one hop of a read", Goal.LEVEL, PipelineHop.class, "inbound", Choice.NONE),
            new MicroRow(
                    "pipeline-outbound", "one hop of a write", Goal.LEVEL, PipelineHop.class, "outbound", Choice.NONE),
            new MicroRow(
                    "protobuf-small",
                    "read and write a delimited 64 B message",
                    Goal.TWICE,
                    Codecs.class,
                    "protobufSmall",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "protobuf-large",
                    "read and write a delimited 16 KiB message",
                    Goal.LEVEL,
                    Codecs.class,
                    "protobufLarge",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "lines-small",
                    "read and write a 64 B line as a string",
                    Goal.TWICE,
                    Codecs.class,
                    "linesSmall",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "lines-large",
                    "read and write a 16 KiB line as a string",
                    Goal.TWICE,
                    Codecs.class,
                    "linesLarge",
                    Choice.ALLOCATOR),
            new MicroRow("gzip-small", "compress and flush 64 B", Goal.LEVEL, Codecs.class, "gzipSmall", Choice.NONE),
            new MicroRow("gzip-large", "compress and flush 16 KiB", Goal.LEVEL, Codecs.class, "gzipLarge", Choice.NONE),
            new MicroRow("gunzip-small", "inflate 64 B", Goal.LEVEL, Codecs.class, "gunzipSmall", Choice.NONE),
            new MicroRow("gunzip-large", "inflate 16 KiB", Goal.LEVEL, Codecs.class, "gunzipLarge", Choice.NONE),
            new MicroRow(
                    "http-codec",
                    "parse a browser's request, read five headers and encode a response",
                    Goal.times(3),
                    Codecs.class,
                    "http",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "rtsp-codec",
                    "parse an RTSP request and encode its response",
                    Goal.TWICE,
                    Codecs.class,
                    "rtsp",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "ws-deflate",
                    "read and write a compressed WebSocket message of 1 KiB",
                    Goal.LEVEL,
                    Codecs.class,
                    "deflatedWebSocket",
                    Choice.NONE),
            new MicroRow(
                    "channel-pool",
                    "borrow an idle connection on its loop, and give it back",
                    Goal.TWICE,
                    Borrowing.class,
                    "idle",
                    Choice.NONE),
            new MicroRow(
                    "thread-local",
                    "FastThreadLocal.get on a loop",
                    Goal.LEVEL,
                    ThreadLocals.class,
                    "get",
                    Choice.NONE),
            new MicroRow(
                    "local-one-loop",
                    "echo an object in the VM, 64 in flight, on one loop",
                    Goal.TWICE,
                    LocalMessages.class,
                    "oneLoop",
                    Choice.NONE),
            new MicroRow(
                    "local-two-loops",
                    "echo an object in the VM, 64 in flight, between two loops",
                    Goal.TWICE,
                    LocalMessages.class,
                    "twoLoops",
                    Choice.NONE));

    enum Choice {
        NONE,
        ALLOCATOR,
        TRANSPORT
    }

    @Override
    public NettyChoices choices() {
        // These rows receive little, so a buffer ring makes no difference.
        return new NettyChoices(
                choice == Choice.TRANSPORT
                        ? List.of(NettyTransport.EPOLL, NettyTransport.IO_URING)
                        : List.of(NettyTransport.EPOLL),
                choice == Choice.ALLOCATOR ? NettyChoices.ALLOCATORS : List.of(NettyAllocator.ADAPTIVE),
                List.of(NettyPipeline.NONE));
    }
}
