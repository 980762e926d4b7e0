package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.channel.EventLoopGroup;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A loop's thread as Linux sees it. */
record LoopThread(int id) {
    private static final Duration WINDOW = Duration.ofMillis(200);

    static LoopThread of(EventLoopGroup loop) throws Exception {
        Platform.requireLinux();
        Path self = Contract.done(loop.submit(() -> Files.readSymbolicLink(Path.of("/proc/thread-self"))));
        return new LoopThread(Integer.parseInt(self.getFileName().toString()));
    }

    /** Waits for a stretch of time that the thread sleeps through. One that ticks or spins never has one. */
    void assertGoesIdle() throws Exception {
        Contract.eventually("the loop is idle", () -> {
            List<String> before = activity();
            Thread.sleep(WINDOW);
            return isAsleep() && before.equals(activity());
        });
    }

    boolean isAsleep() throws IOException {
        return status().contains("State:\tS (sleeping)");
    }

    /** Sends SIGPIPE, for which the JVM has a handler that does nothing, to this thread alone. */
    @SuppressWarnings("restricted")
    void signal() throws Throwable {
        Linker linker = Linker.nativeLinker();
        var integer = ValueLayout.JAVA_INT;
        MethodHandle tgkill = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("tgkill"),
                FunctionDescriptor.of(integer, integer, integer, integer));
        int sigpipe = 13;
        assertEquals(0, (int) tgkill.invokeExact((int) ProcessHandle.current().pid(), id, sigpipe));
    }

    private List<String> activity() throws IOException {
        return status().stream().filter(line -> line.contains("ctxt_switches")).toList();
    }

    private List<String> status() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/task/" + id + "/status"));
    }
}
