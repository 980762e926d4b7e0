package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyServer;
import io.reactor.benchmarks.trial.NettyVariant;
import io.reactor.channel.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All that decides how a row's process starts. Rows with equal launches can use one process. */
record Launch(List<String> command, Map<String, String> environment, Setup setup) {
    static Launch ours(NetworkRow row, Transport chosen, List<String> jvmFlags) throws IOException {
        Transport transport =
                row.setup().transport() == Transport.AUTO ? chosen : row.setup().transport();
        Class<?> main = row.ours().main();
        if (main != null) {
            return java(row, join(jvmFlags, Settings.classPathFlags(transport)), main, List.of());
        }
        // ./run execs, so the process is the JVM itself.
        List<String> command = join(
                List.of(Settings.root().resolve("run").toString()),
                row.ours().arguments(),
                List.of("--transport", transport.toString()),
                row.setup().unixSocket() ? List.of() : List.of("--port", "0"),
                options(row));
        String javaOptions = String.join(" ", join(jvmFlags, row.setup().jvmFlags()));
        return new Launch(command, Map.of("JAVA_OPTS", javaOptions), row.setup());
    }

    static Launch netty(NetworkRow row, NettyVariant variant, List<String> jvmFlags) throws IOException {
        if (!variant.transport().isAvailable()) {
            throw new IOException("Netty cannot use " + variant.transport() + " here. Choose another with --trial.");
        }
        return java(
                row,
                join(jvmFlags, variant.flags(), row.load().nettyFlags()),
                NettyServer.class,
                List.of(variant.pipeline().name()));
    }

    static Launch plainSockets(NetworkRow row, List<String> jvmFlags) throws IOException {
        return java(row, jvmFlags, PlainSockets.class, List.of());
    }

    private static Launch java(NetworkRow row, List<String> jvmFlags, Class<?> main, List<String> arguments)
            throws IOException {
        List<String> command = join(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
                jvmFlags,
                row.setup().jvmFlags(),
                List.of("--class-path", System.getProperty("java.class.path"), main.getName()),
                arguments,
                options(row));
        return new Launch(command, Map.of(), row.setup());
    }

    private static List<String> options(NetworkRow row) throws IOException {
        return join(
                List.of("--threads", Integer.toString(row.setup().loops())),
                row.load().serverOptions());
    }

    @SafeVarargs
    static List<String> join(List<String>... parts) {
        var all = new ArrayList<String>();
        for (List<String> part : parts) {
            all.addAll(part);
        }
        return all;
    }
}
