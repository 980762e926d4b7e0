package io.reactor.benchmarks.network;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How our side of a row is started.
 *
 * @param main a main class of this module, or null for an example
 */
public record OurServer(@Nullable Class<?> main, List<String> arguments) {
    /** An example as shipped: its name, and its options. */
    public static OurServer example(String... arguments) {
        return new OurServer(null, List.of(arguments));
    }

    /** A program for a row that no example fits. It has one loop, on TCP or UDP. */
    public static OurServer program(Class<?> main) {
        return new OurServer(main, List.of());
    }

    /** Holds an example to the JDK's TLS engine. */
    public OurServer onJdkTls() {
        return new OurServer(main, Launch.join(arguments, List.of("--tls-engine", "jdk")));
    }
}
