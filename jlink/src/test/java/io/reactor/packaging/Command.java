package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Another program, with the JDK of this JVM and none of the user's JVM options. */
final class Command {
    static final Path JDK = Path.of(System.getProperty("java.home"));

    private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);

    Command(Object... words) {
        with(words);
        builder.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("JAVA_HOME", JDK.toString());
    }

    static Command java(Object... arguments) {
        return new Command(JDK.resolve("bin/java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC").with(arguments);
    }

    Command with(Object... words) {
        Stream.of(words).map(Object::toString).forEach(builder.command()::add);
        return this;
    }

    Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    Command environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    Process start() throws IOException {
        return builder.start();
    }

    /** Returns all that it printed. It must succeed. */
    String run() throws IOException, InterruptedException {
        Process process = start();
        try {
            String output = process.inputReader().readAllAsString();
            assertEquals(0, process.waitFor(), () -> builder.command() + "\n" + output);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
