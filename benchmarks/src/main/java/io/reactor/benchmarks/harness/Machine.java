package io.reactor.benchmarks.harness;

import io.reactor.benchmarks.netty.NettyTuning;
import io.reactor.tls.TlsContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the figures were measured on. */
public final class Machine {
    private Machine() {}

    public static String describe(Settings settings) throws IOException {
        return "%s, %d cores, %s %s, JDK %s, %s, Netty %s. Both sides run with `%s`."
                .formatted(
                        procField("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        Runtime.version(),
                        openSslVersion(),
                        NettyTuning.version(),
                        String.join(" ", settings.commonFlags()));
    }

    /** Returns the OpenSSL that our default TLS engine loads. */
    private static String openSslVersion() throws IOException {
        TlsContext tls = TlsContext.forClient().build();
        Matcher version = Pattern.compile("OpenSSL \\d\\S*").matcher(tls.engineReason());
        return tls.engine() == TlsContext.Engine.OPENSSL && version.find() ? version.group() : "no OpenSSL";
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
