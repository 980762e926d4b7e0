package io.reactor.benchmarks.network;

import io.reactor.channel.Transport;
import java.util.List;

/**
 * What both sides of a row run with.
 *
 * @param transport ours, where {@code AUTO} leaves it to the command line; NIO holds Netty to NIO too
 * @param loops how many, each with a core
 * @param jvmFlags these come after the usual ones
 */
public record Setup(Transport transport, int loops, boolean unixSocket, List<String> jvmFlags) {
    public static final Setup USUAL = on(Transport.AUTO);
    public static final Setup TWO_LOOPS = new Setup(Transport.AUTO, 2, false, List.of());
    public static final Setup UNIX_SOCKET = new Setup(Transport.AUTO, 1, true, List.of());

    /** A JVM picks G1 by itself only on two cores or more, and a server here has one. */
    public static final Setup G1 = new Setup(
            Transport.AUTO, 1, false, List.of("-XX:-UseSerialGC", "-XX:-UseParallelGC", "-XX:-UseZGC", "-XX:+UseG1GC"));

    public static Setup on(Transport transport) {
        return new Setup(transport, 1, false, List.of());
    }
}
