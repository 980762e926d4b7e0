package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.netty.NettyTuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long to measure, and with which JVM flags. */
public final class Settings {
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
            names = {"-J", "--jvm-flag"},
            paramLabel = "FLAG",
            description = "An extra JVM flag for our side, such as -J-XX:StartFlightRecording=filename=ours.jfr")
    private List<String> extraFlags = new ArrayList<>();

    /** Throws if a count or a time makes no sense. */
    public void check() {
        if (rounds() < 1 || forks() < 1 || measured().toSeconds() < 1 || warmupSeconds < 1) {
            throw new IllegalArgumentException("--rounds, --forks, --seconds and --warmup must be at least 1");
        }
    }

    public boolean isQuick() {
        return quick;
    }

    public boolean includesNetty() {
        return !oursOnly;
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
    List<String> commonFlags() {
        return List.of("-Xms256m", "-Xmx1g", "-Xmn128m", "-XX:+AlwaysPreTouch", "-XX:+Use" + collector + "GC");
    }

    private List<String> commonFlagsAnd(List<String> more) {
        return Stream.concat(commonFlags().stream(), more.stream()).toList();
    }
}
