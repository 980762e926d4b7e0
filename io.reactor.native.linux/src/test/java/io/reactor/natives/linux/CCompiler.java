package io.reactor.natives.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.Map;

/** Asks gcc whether C expressions have the values claimed. */
final class CCompiler {
    private CCompiler() {}

    /** Returns an empty string if all claims hold. */
    static String complaints(String prelude, Map<String, Integer> claims) throws Exception {
        Process gcc;
        try {
            gcc = new ProcessBuilder("gcc", "-fsyntax-only", "-xc", "-")
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            assumeTrue(Boolean.parseBoolean(System.getenv("CI")), "gcc is not installed");
            throw e;
        }
        try (var source = gcc.outputWriter(UTF_8)) {
            source.write(prelude);
            for (var claim : claims.entrySet()) {
                source.write("_Static_assert((int) (%1$s) == %2$s, \"%1$s is not %2$s\");\n"
                        .formatted(claim.getKey(), claim.getValue()));
            }
        }
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        return gcc.waitFor() == 0 ? "" : "gcc failed: " + output;
    }
}
