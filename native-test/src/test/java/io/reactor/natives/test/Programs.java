package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs other processes. */
final class Programs {
    static final String GRANT = "--enable-native-access=io.reactor.natives.posix";

    private static final String MODULES = System.getProperty("jdk.module.path");
    private static final String CLASSES =
            System.getProperty("test.classes") + File.pathSeparator + System.getProperty("java.class.path");

    private Programs() {}

    /** Returns the command for an application that has the library on its module path. */
    static List<String> javaWithModules(String... arguments) {
        return java(List.of("-p", MODULES, "--add-modules=io.reactor.channel", "-cp", CLASSES), arguments);
    }

    static List<String> javaWithClassPath(String... arguments) {
        return java(List.of("-cp", CLASSES + File.pathSeparator + MODULES), arguments);
    }

    static Process start(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
        return builder.start();
    }

    /** Returns all that the command printed. It must succeed. */
    static String run(List<String> command) throws Exception {
        Process process = start(command);
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertEquals(0, process.waitFor(), output);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    private static List<String> java(List<String> paths, String... arguments) {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(paths);
        command.addAll(List.of(arguments));
        return command;
    }
}
