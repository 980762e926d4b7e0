package io.reactor.natives.macos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.condition.OS;

/** Compiles C against the macOS headers: with cc on a Mac, and elsewhere with Zig, which has a copy of them. */
enum MacCompiler {
    ARM64("arm64", "aarch64-macos"),
    X86_64("x86_64", "x86_64-macos");

    private static final List<String> HEADERS = List.of(
            "errno",
            "fcntl",
            "netinet/in",
            "netinet/tcp",
            "stddef",
            "string",
            "sys/event",
            "sys/socket",
            "sys/uio",
            "sys/un",
            "time",
            "unistd");

    private final String appleName;
    private final String zigName;

    MacCompiler(String appleName, String zigName) {
        this.appleName = appleName;
        this.zigName = zigName;
    }

    /** Returns what the compiler wrote to its output file, or throws its complaints. */
    byte[] compile(Path folder, String code, String... flags) throws IOException, InterruptedException, Rejected {
        var source = new StringBuilder();
        HEADERS.forEach(header -> source.append("#include <").append(header).append(".h>\n"));
        Path input = Files.writeString(folder.resolve("check.c"), source.append(code));
        Path output = folder.resolve("check.out");
        var command = new ArrayList<>(
                OS.MAC.isCurrentOs()
                        ? List.of("cc", "-arch", appleName)
                        : List.of(
                                Objects.requireNonNullElse(System.getenv("ZIG"), "zig"),
                                "cc",
                                "-target",
                                zigName,
                                "-rtlib=none",
                                "-fno-sanitize=undefined"));
        command.addAll(List.of(flags));
        command.addAll(List.of("-Qunused-arguments", "-o", output.toString(), input.toString()));
        Process compiler = start(command);
        String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        if (compiler.waitFor() != 0) {
            throw new Rejected(complaints);
        }
        return Files.readAllBytes(output);
    }

    private static Process start(List<String> command) throws IOException {
        try {
            return new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            assumeTrue(
                    Boolean.parseBoolean(System.getenv("CI")),
                    "no macOS headers: install Zig, and put it on the PATH or name it in ZIG");
            throw e;
        }
    }

    /** The compiler or the linker found a fault. */
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1;

        Rejected(String complaints) {
            super(complaints);
        }
    }
}
