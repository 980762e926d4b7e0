package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.channel.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to compare, for how long, and with which JVM flags. */
public final class Settings {
    private static final String TRANSPORT_PROPERTY = "bench.transport";
    private static final int ROUNDS = 5;
    private static final int FORKS = 2;
    private static final String COLLECTOR = "Serial";

    @Option(names = "--quick", description = "Gives a rough figure from fewer rounds, and at most 9 s of warm-up.")
    private boolean quick;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds of a network row (default: 5).")
    private @Nullable Integer rounds;

    @Option(names = "--forks", paramLabel = "N", description = "JVMs for each side of a JMH row (default: 2).")
    private @Nullable Integer forks;

    @Option(names = "--seconds", paramLabel = "S", description = "Measured time in a round or fork (default: 0.8).")
    private @Nullable Double seconds;

    @Option(
            names = "--warmup",
            paramLabel = "S",
            description = "Warm-up of a fork (default: 1.4); a server gets three times it (default: until steady).")
    private @Nullable Double warmupSeconds;

    @Option(names = "--gc", paramLabel = "NAME", description = "Serial (default), Parallel, G1 or Z, for both sides.")
    private String collector = COLLECTOR;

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
            description = "epoll, io_uring, io_uring_buffer_ring or nio. The default is each row's best.")
    private @Nullable NettyTransport nettyTransport;

    @Option(
            names = "--netty-allocator",
            paramLabel = "NAME",
            description = "adaptive or pooled (default: each row's best).")
    private @Nullable NettyAllocator nettyAllocator;

    @Option(
            names = {"-J", "--jvm-flag"},
            paramLabel = "FLAG",
            description = "An extra JVM flag for our side, such as -J-XX:StartFlightRecording=filename=ours.jfr")
    private List<String> extraFlags = new ArrayList<>();

    /** Returns the top of the project. */
    public static Path root() {
        return Path.of(System.getProperty("bench.root", "."));
    }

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
        if (rounds() < 1 || forks() < 1 || !round().isPositive() || !warmup().isPositive()) {
            throw new IllegalArgumentException("--rounds, --forks, --seconds and --warmup must be above 0");
        }
        if (nettyTransport != null && (nettyTransport == NettyTransport.NIO) != (transport == Transport.NIO)) {
            throw new IllegalArgumentException("Either both sides use nio, or neither does");
        }
        if (nettyTransport != null && !nettyTransport.isAvailable()) {
            throw new IllegalArgumentException("Netty cannot use " + nettyTransport + " here");
        }
    }

    /** Returns whether the run follows the method that the performance page states. */
    public boolean isFitToRecord() {
        boolean shortened = quick || rounds() < ROUNDS || forks() < FORKS || seconds != null || warmupSeconds != null;
        boolean oursAltered = transport != Transport.AUTO || !collector.equals(COLLECTOR) || !extraFlags.isEmpty();
        return includesNetty() && !shortened && !oursAltered && nettyTransport == null && nettyAllocator == null;
    }

    public Transport transport() {
        return transport;
    }

    public @Nullable Transport against() {
        return against;
    }

    /** Returns the transport that Netty must use, if the options choose one. */
    public Optional<NettyTransport> nettyTransport() {
        return Optional.ofNullable(transport == Transport.NIO ? NettyTransport.NIO : nettyTransport);
    }

    /** Returns the allocator that Netty must use, if the options choose one. */
    public Optional<NettyAllocator> nettyAllocator() {
        return Optional.ofNullable(nettyAllocator);
    }

    public boolean includesNetty() {
        return !oursOnly && against == null;
    }

    public int rounds() {
        return Objects.requireNonNullElse(rounds, quick ? 2 : ROUNDS);
    }

    public int forks() {
        return Objects.requireNonNullElse(forks, quick ? 1 : FORKS);
    }

    /** Returns the measured time in a round or fork. */
    public Duration round() {
        return duration(Objects.requireNonNullElse(seconds, 0.8));
    }

    /** Returns the warm-up of a fork. */
    public Duration warmup() {
        return duration(Objects.requireNonNullElse(warmupSeconds, 1.4));
    }

    /** Returns whether a server is warmed for all of its limit, steady or not. */
    public boolean fixesWarmup() {
        return warmupSeconds != null;
    }

    public Duration serverWarmupLimit() {
        return fixesWarmup() ? warmup().multipliedBy(3) : Duration.ofSeconds(quick ? 9 : 45);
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

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(1000 * seconds));
    }

    private List<String> commonFlagsAnd(List<String> more) {
        return Stream.concat(commonFlags().stream(), more.stream()).toList();
    }
}
