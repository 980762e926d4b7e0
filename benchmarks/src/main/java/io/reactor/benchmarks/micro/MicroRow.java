package io.reactor.benchmarks.micro;

import io.reactor.benchmarks.harness.Row;
import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Table;
import java.util.List;

/**
 * A pair of JMH benchmarks.
 *
 * @param goal the ratio to reach
 * @param method the name of both methods in {@code type}, without their endings {@code Reactor} and {@code Netty}
 * @param choice what to vary to find Netty's best
 */
public record MicroRow(String name, String work, String goal, Class<?> type, String method, Choice choice)
        implements Row {
    public static final List<MicroRow> ALL = List.of(
            new MicroRow(
                    "allocate-small",
                    "allocate and release 256 B on a loop",
                    "2×",
                    Allocation.class,
                    "small",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "allocate-large",
                    "allocate and release 64 KiB on a loop",
                    "2×",
                    Allocation.class,
                    "large",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "allocate-off-loop",
                    "allocate and release 256 B on a plain thread",
                    Table.NONE,
                    Allocation.class,
                    "offLoop",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "handoff-burst",
                    "hand a task to a loop, in bursts of 1,000",
                    "2×",
                    HandOff.class,
                    "burst",
                    Choice.TRANSPORT),
            new MicroRow(
                    "handoff-round-trip",
                    "hand a task to a loop and see it run, back to back",
                    "2×",
                    HandOff.class,
                    "roundTrip",
                    Choice.TRANSPORT),
            new MicroRow(
                    "handoff-wake",
                    "hand a task to a sleeping loop and see it run",
                    Table.NONE,
                    HandOff.class,
                    "wake",
                    Choice.TRANSPORT),
            new MicroRow(
                    "foreign-writes",
                    "write 64 B to a connection from another thread, in bursts of 500",
                    "2×",
                    ForeignWrites.class,
                    "burst",
                    Choice.TRANSPORT),
            new MicroRow("timer-alone", "set and cancel a timer", "2×", Timers.class, "alone", Choice.NONE),
            new MicroRow(
                    "timer-million",
                    "set and cancel a timer, with a million pending",
                    "2×",
                    Timers.class,
                    "crowded",
                    Choice.NONE),
            new MicroRow(
                    "timer-brief",
                    "set and cancel a timer of under a second",
                    "2×",
                    Timers.class,
                    "brief",
                    Choice.NONE),
            new MicroRow(
                    "buffer-primitives",
                    "write and read 64 numbers of four widths",
                    "1×",
                    BufferAccess.class,
                    "primitives",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "buffer-bulk",
                    "copy 1 KiB into a buffer and out again",
                    "1×",
                    BufferAccess.class,
                    "bulk",
                    Choice.ALLOCATOR),
            new MicroRow("pipeline-inbound", "one hop of a read", "1×", PipelineHop.class, "inbound", Choice.NONE),
            new MicroRow("pipeline-outbound", "one hop of a write", "1×", PipelineHop.class, "outbound", Choice.NONE),
            new MicroRow(
                    "protobuf-small",
                    "read and write a delimited 64 B message",
                    "2×",
                    Codecs.class,
                    "protobufSmall",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "protobuf-large",
                    "read and write a delimited 16 KiB message",
                    Table.NONE,
                    Codecs.class,
                    "protobufLarge",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "lines-small",
                    "read and write a 64 B line as a string",
                    "2×",
                    Codecs.class,
                    "linesSmall",
                    Choice.ALLOCATOR),
            new MicroRow(
                    "lines-large",
                    "read and write a 16 KiB line as a string",
                    "2×",
                    Codecs.class,
                    "linesLarge",
                    Choice.ALLOCATOR),
            new MicroRow("gzip-small", "compress and flush 64 B", "1×", Codecs.class, "gzipSmall", Choice.NONE),
            new MicroRow("gzip-large", "compress and flush 16 KiB", "1×", Codecs.class, "gzipLarge", Choice.NONE),
            new MicroRow("gunzip-small", "inflate 64 B", "1×", Codecs.class, "gunzipSmall", Choice.NONE),
            new MicroRow("gunzip-large", "inflate 16 KiB", "1×", Codecs.class, "gunzipLarge", Choice.NONE),
            new MicroRow(
                    "http-codec",
                    "parse a browser's request, read five headers and encode a response",
                    "3×",
                    Codecs.class,
                    "http",
                    Choice.ALLOCATOR),
            new MicroRow("thread-local", "FastThreadLocal.get on a loop", "1×", ThreadLocals.class, "get", Choice.NONE),
            new MicroRow(
                    "local-one-loop",
                    "echo an object in the VM, 64 in flight, on one loop",
                    "2×",
                    LocalMessages.class,
                    "oneLoop",
                    Choice.NONE),
            new MicroRow(
                    "local-two-loops",
                    "echo an object in the VM, 64 in flight, between two loops",
                    "2×",
                    LocalMessages.class,
                    "twoLoops",
                    Choice.NONE));

    /** A setting of Netty's, and the JVM flags that make it. */
    record Variant(String label, List<String> flags) {}

    enum Choice {
        NONE,
        ALLOCATOR,
        TRANSPORT;

        List<Variant> variants(Settings settings) {
            String firstTransport = settings.nettyTransports().getFirst().flag();
            return switch (this) {
                case NONE -> List.of(new Variant(Table.NONE, List.of(firstTransport)));
                case ALLOCATOR ->
                    settings.nettyAllocators().stream()
                            .map(allocator ->
                                    new Variant(allocator.toString(), List.of(firstTransport, allocator.flag())))
                            .toList();
                case TRANSPORT ->
                    settings.nettyTransports().stream()
                            // These rows receive little, so a buffer ring makes no difference.
                            .map(transport -> transport == NettyTransport.IO_URING_BUFFER_RING
                                    ? NettyTransport.IO_URING
                                    : transport)
                            .distinct()
                            .filter(NettyTransport::isAvailable)
                            .map(transport -> new Variant(transport.toString(), List.of(transport.flag())))
                            .toList();
            };
        }
    }
}
