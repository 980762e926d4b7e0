package io.reactor.benchmarks.rows;

import io.reactor.benchmarks.load.HandshakeLoad;
import io.reactor.benchmarks.load.HttpLoad;
import io.reactor.benchmarks.load.TlsLoad;
import io.reactor.benchmarks.netty.NettyTls;
import io.reactor.benchmarks.network.MemoryRow;
import io.reactor.benchmarks.network.NetworkRow;
import io.reactor.benchmarks.network.OurServer;
import io.reactor.benchmarks.report.Goal;
import java.util.List;
import java.util.stream.Stream;

/** The TLS rows. Each is measured with both sides on the JDK's engine, and with OpenSSL against BoringSSL. */
final class TlsRows {
    private TlsRows() {}

    static List<NetworkRow> all() {
        NetworkRow https =
                HttpRows.PIPELINED.with(new HttpLoad(64, 16, true), "https", HttpRows.PIPELINED.work(), Goal.TWICE);
        List<Pair> pairs = List.of(
                new Pair("pipelined", FrameRows.PIPELINED, 2.5, 2.5),
                new Pair("single", FrameRows.SINGLE, 1.25, 1.3),
                new Pair("echo", SocketRows.ECHO, 1.25, 1.1),
                new Pair("http", https, 2, 2),
                new Pair("handshakes", handshakes("full", false), 1, 1),
                new Pair("resumed", handshakes("resumed", true), 1, 1));
        return Stream.concat(pairs.stream().map(Pair::onJdk), pairs.stream().map(Pair::onNative))
                .toList();
    }

    static List<MemoryRow> idleMemory() {
        var pair = new Pair("idle-memory", FrameRows.IDLE_MEMORY.servers(), 1, 1);
        return List.of(new MemoryRow(pair.onJdk()), new MemoryRow(pair.onNative()));
    }

    private static NetworkRow handshakes(String kind, boolean resumes) {
        String work = kind + " handshake, echo 64 bytes and close, 32 at a time";
        return SocketRows.ECHO_SMALL.with(new HandshakeLoad(32, 64, resumes), kind, work, Goal.LEVEL);
    }

    /** The work and the servers of a plain row, to be put under TLS. */
    private record Pair(String name, NetworkRow plain, double jdkGoal, double nativeGoal) {
        NetworkRow onJdk() {
            return secured(
                    "tls-jdk-",
                    "TLS: " + plain.work(),
                    jdkGoal,
                    NettyTls.JDK,
                    plain.ours().onJdkTls());
        }

        NetworkRow onNative() {
            String work = "as tls-jdk-" + name + ", but on our default engine against Netty on BoringSSL";
            return secured("tls-boringssl-", work, nativeGoal, NettyTls.BORINGSSL, plain.ours());
        }

        private NetworkRow secured(String prefix, String work, double goal, NettyTls engine, OurServer ours) {
            return new NetworkRow(
                    prefix + name,
                    work,
                    Goal.times(goal),
                    new TlsLoad(plain.load(), engine),
                    ours,
                    plain.pipelines(),
                    plain.setup());
        }
    }
}
