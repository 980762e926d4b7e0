package io.reactor.natives.test.darwin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.CLibrary;
import io.reactor.natives.posix.NativeAccess;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles and loads the simulation of Darwin's system calls, whose sources are in the resource folder {@code darwin}. */
final class Simulation {
    private static final int RTLD_NOW = 2;

    private static @Nullable CLibrary loaded;

    private Simulation() {}

    static synchronized CLibrary library() throws IOException {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            throw new IOException("the simulation of macOS needs Linux");
        }
        NativeAccess.require();
        if (loaded == null) {
            loaded = load(compiled());
        }
        return loaded;
    }

    /** Loads through the posix module, so that a process needs no other grant of native access than usual. */
    private static CLibrary load(Path file) throws IOException {
        long handle;
        try (var arena = Arena.ofConfined()) {
            handle = new CFunction("dlopen")
                    .callLong(arena.allocateFrom(file.toString()).address(), RTLD_NOW, 0, 0);
        }
        if (handle == 0) {
            throw new IOException("cannot load " + file);
        }
        return new CLibrary(name -> {
            try (var arena = Arena.ofConfined()) {
                long address = new CFunction("dlsym")
                        .callLong(handle, arena.allocateFrom("darwin_" + name).address(), 0, 0);
                return address == 0 ? Optional.empty() : Optional.of(MemorySegment.ofAddress(address));
            }
        });
    }

    /** Keeps the result beside the classes, for the processes that tests start. */
    private static Path compiled() throws IOException {
        Path classes = Path.of(URI.create(Simulation.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        File library = classes.resolveSibling("darwin-simulation.so").toFile();
        List<File> sources;
        try (Stream<Path> files = Files.list(classes.resolve("darwin"))) {
            sources = files.map(Path::toFile).toList();
        }
        if (sources.stream().anyMatch(source -> source.lastModified() >= library.lastModified())) {
            Path fresh = Files.createTempFile(classes.getParent(), "darwin-simulation", ".tmp");
            compile(sources, fresh);
            Files.move(fresh, library.toPath(), StandardCopyOption.ATOMIC_MOVE);
        }
        return library.toPath();
    }

    private static void compile(List<File> sources, Path output) throws IOException {
        var command = new ArrayList<>(List.of(
                "gcc", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-O1", "-Wall", "-Wextra", "-o", output.toString()));
        sources.stream().map(File::toString).filter(name -> name.endsWith(".c")).forEach(command::add);
        Process gcc = new ProcessBuilder(command).redirectErrorStream(true).start();
        String complaints = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        if (gcc.onExit().join().exitValue() != 0) {
            // Not an IOException, which would only make the tests skip.
            throw new IllegalStateException("The simulation of macOS does not compile: " + complaints);
        }
        System.err.print(complaints);
    }
}
