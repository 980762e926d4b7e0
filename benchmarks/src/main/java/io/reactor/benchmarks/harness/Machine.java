package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.netty.NettyTuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What the figures were measured on. */
public final class Machine {
    private Machine() {}

    public static String describe(Settings settings) throws IOException {
        return "%s, %d cores, %s %s, JDK %s, Netty %s. Both sides run with `%s`. Our transport: %s."
                .formatted(
                        procField("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        Runtime.version(),
                        NettyTuning.version(),
                        String.join(" ", settings.commonFlags()),
                        settings.transport());
    }

    /** Returns the first value of a field in a file of {@code name: value} lines. */
    public static Optional<String> procField(String file, String name) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of(file))) {
            return lines.map(line -> line.split(":", 2))
                    .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                    .map(parts -> parts[1].strip())
                    .findFirst();
        }
    }
}
