package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.benchmarks.report.Table;
import io.reactor.channel.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to compare, for how long, and with which JVM flags. */
public final class Settings {
    private static final String TRANSPORT_PROPERTY = "bench.transport";

    @Option(
            names = "--quick",
            description = "Gives a rough figure in about 15 s a row, with no trial of Netty's servers.")
    private boolean quick;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds of a network row (default: 5).")
    private @Nullable Integer rounds;

    @Option(names = "--forks", paramLabel = "N", description = "JVMs for each side of a JMH row (default: 2).")
    private @Nullable Integer forks;

    @Option(names = "--seconds", paramLabel = "S", description = "Measured time in a round or fork (default: 2).")
    private @Nullable Integer seconds;

    @Option(
            names = "--warmup",
            paramLabel = "S",
            description = "Warm-up of a fork; a server gets three times it (default: ${DEFAULT-VALUE}).")
    private int warmupSeconds = 3;

    @Option(names = "--gc", paramLabel = "NAME", description = "Serial (default), Parallel, G1 or Z, for both sides.")
    private String collector = "Serial";

    @Option(names = "--ours", description = "Leaves Netty out.")
    private boolean oursOnly;

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description =
                    "Ours: one of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}). With nio, Netty is held to NIO too.")
    private Transport transport = Transport.AUTO;

    @Option(
            names = "--against",
            paramLabel = "NAME",
            description = "Leaves Netty out, and compares network rows with this other transport of ours.")
    private @Nullable Transport against;

    @Option(
            names = "--netty-transport",
            paramLabel = "NAME",
            description =
                    "epoll, io_uring, io_uring_buffer_ring or nio. Skips the trial of Netty's servers, and takes the handlers that are likely best.")
    private @Nullable NettyTransport nettyTransport;

    @Option(
            names = "--netty-allocator",
            paramLabel = "NAME",
            description = "adaptive or pooled (default: the faster, or adaptive where there is no trial).")
    private @Nullable NettyAllocator nettyAllocator;

    @Option(
            names = {"-J", "--jvm-flag"},
            paramLabel = "FLAG",
            description = "An extra JVM flag for our side, such as -J-XX:StartFlightRecording=filename=ours.jfr")
    private List<String> extraFlags = new ArrayList<>();

    /** Returns the flags for a JVM that runs our side from the class path. */
    public static List<String> classPathFlags(Transport transport) {
        return List.of("--enable-native-access=ALL-UNNAMED", "-D" + TRANSPORT_PROPERTY + "=" + transport.name());
    }

    /** Returns the transport whose {@link #classPathFlags} this JVM was given. */
    public static Transport transportOfThisJvm() {
        return Transport.valueOf(System.getProperty(TRANSPORT_PROPERTY, Transport.AUTO.name()));
    }

    /** Throws if the options make no sense. */
    public void check() {
        if (rounds() < 1 || forks() < 1 || measured().toSeconds() < 1 || warmupSeconds < 1) {
            throw new IllegalArgumentException("--rounds, --forks, --seconds and --warmup must be at least 1");
        }
        if (nettyTransport != null && (nettyTransport == NettyTransport.NIO) != (transport == Transport.NIO)) {
            throw new IllegalArgumentException("Either both sides use nio, or neither does");
        }
        if (nettyTransport != null && !nettyTransport.isAvailable()) {
            throw new IllegalArgumentException("Netty cannot use " + nettyTransport + " here");
        }
    }

    public boolean hasTrial() {
        return !quick && nettyTransport == null;
    }

    public Transport transport() {
        return transport;
    }

    public @Nullable Transport against() {
        return against;
    }

    /** Returns those that Netty may use, the one to start with first. */
    public List<NettyTransport> nettyTransports() {
        if (nettyTransport != null) {
            return List.of(nettyTransport);
        }
        return transport == Transport.NIO
                ? List.of(NettyTransport.NIO)
                : List.of(NettyTransport.EPOLL, NettyTransport.IO_URING, NettyTransport.IO_URING_BUFFER_RING);
    }

    /** Returns those that Netty may use, the one to start with first. */
    public List<NettyAllocator> nettyAllocators() {
        return nettyAllocator != null
                ? List.of(nettyAllocator)
                : List.of(NettyAllocator.ADAPTIVE, NettyAllocator.POOLED);
    }

    /** Returns the goal that holds in this run, for a row that has this one on native transports. */
    public String goal(String nativeGoal) {
        return transport == Transport.NIO && !nativeGoal.equals(Table.NONE) ? "over 1×" : nativeGoal;
    }

    public boolean includesNetty() {
        return !oursOnly && against == null;
    }

    public int rounds() {
        return Objects.requireNonNullElse(rounds, quick ? 2 : 5);
    }

    public int forks() {
        return Objects.requireNonNullElse(forks, quick ? 1 : 2);
    }

    public Duration measured() {
        return Duration.ofSeconds(Objects.requireNonNullElse(seconds, quick ? 1 : 2));
    }

    /** The compiler shares a server's one core, and is still at work after a fork's warm-up. */
    public Duration serverWarmup() {
        return warmup().multipliedBy(3);
    }

    public Duration warmup() {
        return Duration.ofSeconds(warmupSeconds);
    }

    public List<String> ourFlags() {
        return commonFlagsAnd(extraFlags);
    }

    public List<String> nettyFlags() {
        return commonFlagsAnd(NettyTuning.JVM_FLAGS);
    }

    /** The heap may pass 512 MiB, because at that size Netty's adaptive allocator gives up its thread caches. */
    public List<String> commonFlags() {
        return List.of("-Xms256m", "-Xmx1g", "-Xmn128m", "-XX:+AlwaysPreTouch", "-XX:+Use" + collector + "GC");
    }

    private List<String> commonFlagsAnd(List<String> more) {
        return Stream.concat(commonFlags().stream(), more.stream()).toList();
    }
}
