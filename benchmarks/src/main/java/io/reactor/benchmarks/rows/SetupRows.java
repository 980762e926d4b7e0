package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.Setup;
import io.reactor.benchmarks.report.Goal;
import io.reactor.channel.Transport;
import java.util.List;

/** Other rows again, each with one change to the transport, the loops or the collector. */
final class SetupRows {
    private SetupRows() {}

    static List<NetworkRow> all() {
        Setup uring = Setup.on(Transport.IO_URING);
        Setup nio = Setup.on(Transport.NIO);
        return List.of(
                FrameRows.PIPELINED.with(uring, "uring-pipelined", "we are on io_uring", Goal.TWICE),
                FrameRows.SINGLE.with(uring, "uring-single", "we are on io_uring", Goal.LEAN),
                SocketRows.ECHO.with(uring, "uring-echo", "we are on io_uring", Goal.LEAN),
                FrameRows.PIPELINED.with(nio, "nio-pipelined", "both are on NIO", Goal.LEVEL),
                FrameRows.SINGLE.with(nio, "nio-single", "both are on NIO", Goal.LEVEL),
                SocketRows.ECHO.with(nio, "nio-echo", "both are on NIO", Goal.LEVEL),
                FrameRows.SINGLE.with(Setup.UNIX_SOCKET, "unix-single", "on a Unix socket", Goal.LEAN),
                FrameRows.PIPELINED.with(Setup.TWO_LOOPS, "two-loops", "on two loops", Goal.TWICE),
                FrameRows.PIPELINED.with(Setup.G1, "g1-frames", "with G1, the default collector", Goal.TWICE),
                HttpRows.PIPELINED.with(Setup.G1, "g1-http", "with G1, the default collector", Goal.TWICE));
    }
}
