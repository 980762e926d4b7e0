package io.reactor.benchmarks.startup;

import io.reactor.benchmarks.harness.SampledRow;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.report.Unit;
import io.reactor.channel.Transport;
import java.util.List;

/** What a library costs before it does any work: the time to start, and the size of its JARs. */
public final class FootprintRows {
    private static final int LAUNCHES = 15;

    // Each side starts with only the JARs that its server needs, and with no logging provider.
    private static final String OUR_NIO = "benchmarks|slf4j-api|io.reactor.(base|buffer|channel)";
    private static final String OUR_EPOLL = OUR_NIO + "|io.reactor.native.(posix|linux)";
    private static final String NETTY_NIO = "benchmarks|netty-(common|buffer|resolver|transport)";
    private static final String NETTY_EPOLL = NETTY_NIO + "|netty-transport-(classes-epoll|native-(epoll|unix-common))";

    // Neither side's kqueue counts, and nor does BoringSSL, for which we use the system's library.
    private static final String ALL_OURS = "io.reactor.(?!native.macos).*";
    private static final String ALL_NETTYS = "netty-(?!tcnative-boringssl).*";

    private FootprintRows() {}

    public static List<SampledRow> all() {
        return List.of(
                startUp(Transport.EPOLL, OUR_EPOLL, NETTY_EPOLL),
                startUp(Transport.NIO, OUR_NIO, NETTY_NIO),
                new SampledRow(
                        "jar-size",
                        "the JARs for epoll, io_uring, codecs, TLS, HTTP/1.1, HTTP/2 and WebSocket",
                        Goal.times(4),
                        Unit.cost("KiB"),
                        1,
                        _ -> Jars.kibibytes(ALL_OURS),
                        _ -> Jars.kibibytes(ALL_NETTYS)));
    }

    /** Both run with the JVM's default heap and collector. Netty's own flags also make it start faster. */
    private static SampledRow startUp(Transport transport, String ourJars, String nettyJars) {
        List<String> ourFlags = List.of("--enable-native-access=ALL-UNNAMED");
        return new SampledRow(
                "start-" + transport,
                "from launching a JVM with the default heap to the first echoed byte, on " + transport,
                Goal.TWICE,
                Unit.cost("ms"),
                LAUNCHES,
                _ -> FirstEcho.millis(ourFlags, Jars.named(ourJars), OurEcho.class, transport.name()),
                _ -> FirstEcho.millis(NettyTuning.JVM_FLAGS, Jars.named(nettyJars), NettyEcho.class, transport.name()));
    }
}
