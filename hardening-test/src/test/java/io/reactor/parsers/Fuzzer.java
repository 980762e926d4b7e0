package io.reactor.parsers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs Jazzer on one parser, in a JVM of its own, for {@code -Dfuzz.seconds}. The corpus grows from run to run until the
 * build is cleaned, and an input that fails is saved beside it.
 */
final class Fuzzer {
    private static final long SECONDS = Long.getLong("fuzz.seconds", 20);
    private static final long GRACE_SECONDS = 300;
    private static final int MAX_INPUT_BYTES = 4096;
    private static final int LEAST_EDGES = 100;
    private static final int SHOWN_LINES = 60;
    private static final Pattern SUMMARY = Pattern.compile("#(\\d+)\\s+DONE\\s+cov: (\\d+)");

    private Fuzzer() {}

    static void run(Class<?> contract, List<byte[]> seeds) throws Exception {
        Path folder = Path.of(System.getProperty("fuzz.folder"), contract.getSimpleName());
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(command(contract, corpus))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertTrue(jazzer.waitFor(SECONDS + GRACE_SECONDS, TimeUnit.SECONDS), "Jazzer hangs. See " + log);
        } finally {
            jazzer.destroyForcibly();
        }
        String output = Files.readString(log, ISO_8859_1);
        assertEquals(0, jazzer.exitValue(), () -> "See " + log + "\n" + findingIn(output));
        Matcher summary = SUMMARY.matcher(output);
        // A Jazzer that cannot read our class files runs blind, and still ends well.
        assertFalse(output.contains("Failed to instrument"), "Jazzer cannot read some classes. See " + log);
        assertTrue(summary.find() && Integer.parseInt(summary.group(2)) >= LEAST_EDGES, "No coverage. See " + log);
        System.out.printf("%s: %s inputs, %s edges%n", contract.getSimpleName(), summary.group(1), summary.group(2));
    }

    private static List<String> command(Class<?> contract, Path corpus) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:+EnableDynamicAgentLoading",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzTarget.class.getName(),
                "--target_args=" + contract.getName(),
                "--instrumentation_includes=io.reactor.codec.**:io.reactor.http.**:io.reactor.tls.**"
                        + ":io.reactor.natives.openssl.**",
                "--custom_hook_includes=io.reactor.codec.**:io.reactor.http.**:io.reactor.tls.**",
                "-seed=1",
                "-max_len=" + MAX_INPUT_BYTES,
                "-max_total_time=" + SECONDS,
                "-timeout=60",
                corpus.toString());
    }

    private static String findingIn(String output) {
        return output.substring(Math.max(0, output.indexOf("== Java Exception")))
                .lines()
                .limit(SHOWN_LINES)
                .collect(Collectors.joining("\n"));
    }
}
