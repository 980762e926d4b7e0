package io.reactor.natives.test;

import static io.reactor.natives.test.Contract.assertMentions;
import static io.reactor.natives.test.Contract.done;
import static io.reactor.natives.test.Contract.eventually;
import static io.reactor.natives.test.Contract.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transport;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where io_uring works, and what is said where it does not. */
class UringAvailabilityTest {
    private static final String GRANT = "--enable-native-access=ALL-UNNAMED";
    private static final String ECHO = EchoProcess.class.getName();

    @BeforeEach
    void needsIoUring() {
        Platform.require(Transport.IO_URING);
    }

    @Test
    void itServesAnOrdinaryUserWhoMayLockLittleMemory(@TempDir Path folder) throws Exception {
        Platform.requireLinuxProgram("prlimit");
        var command = new ArrayList<>(List.of("prlimit", "--memlock=" + 64 * Contract.KIB));
        // Root is exempt from the limit.
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            Platform.requireLinuxProgram("setpriv");
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(Programs.javaWithClassPath(GRANT, "-XX:-UsePerfData", ECHO, "IO_URING"));
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, copyForAnyUser(command.get(classPath), folder));

        Process server = Programs.start(command);
        try {
            BufferedReader output = server.inputReader(UTF_8);
            int port = Integer.parseInt(done(inBackground(output::readLine)));
            assertMentions(output.readLine(), "transport io_uring");
            try (Peer peer = Peer.connect(new InetSocketAddress(Contract.LOOPBACK, port))) {
                peer.expectEcho();
                peer.expectEcho(Contract.noise(Contract.FLOOD_BYTES));
            }
            server.getOutputStream().close();
            assertEquals(0, done(server.onExit()).exitValue());
        } finally {
            server.destroyForcibly();
        }
    }

    /** A ring that lost its buffers would still work, but by polling. */
    @Test
    void smallMessagesComeByMultishotReceiveAndLargeOnesDoNot() throws Exception {
        try (var loops = EventLoopGroup.builder()
                        .threads(1)
                        .transport(Transport.IO_URING)
                        .build();
                Peer peer = Peer.connect(Contract.echoServer(loops).localAddress())) {
            peer.expectEcho(Contract.noise(Contract.MIB));
            peer.expectEcho(Contract.noise(16 * Contract.KIB));
            eventually("the receive is cancelled", () -> !hasPendingReceive());
            for (int i = 0; i < 1000; i++) {
                peer.expectEcho();
                if (i >= 20) {
                    eventually("a receive is pending", UringAvailabilityTest::hasPendingReceive);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "425, 1, io_uring_setup, seccomp",
        "426, 1, io_uring_enter, seccomp",
        "427, 1, io_uring_register, seccomp",
        "425, 38, io_uring_setup, the kernel lacks it",
        "425, 22, io_uring_setup, Linux 6.1",
        "427, 12, io_uring_register, locked memory"
    })
    void aRefusedCallIsNamedAndLeaksNothing(String number, String errno, String call, String cause) throws Exception {
        assertRefused(filtered(number, errno, "IO_URING"), call + " failed", cause);
    }

    @Test
    void whereItIsBlockedTheAutomaticChoiceIsEpoll() throws Exception {
        assertMentions(Programs.run(filtered("425", "1", "AUTO")), "transport epoll");
    }

    @Test
    void ifOnlySomeLoopsGetARingNoneKeepsOne() throws Exception {
        Platform.requireLinuxProgram("prlimit");
        var command = new ArrayList<>(List.of("prlimit", "--nofile=128"));
        command.addAll(Programs.javaWithClassPath(GRANT, "-Dloops=128", ECHO, "IO_URING", "once"));
        assertRefused(command, "Too many open files");
    }

    /** Old kernels answer ENOSYS, and older containers EPERM. */
    @ParameterizedTest
    @ValueSource(strings = {"38", "1"})
    void epollKeepsTimeWhereItsPreciseWaitIsRefused(String errno) throws Exception {
        assertMentions(Programs.run(filtered("441", errno, "EPOLL")), "transport epoll");
    }

    private static boolean hasPendingReceive() throws IOException {
        for (File link : new File("/proc/self/fd").listFiles(File::exists)) {
            try {
                if (Files.readSymbolicLink(link.toPath()).toString().contains("[io_uring]")
                        && Files.readString(Path.of("/proc/self/fdinfo", link.getName()))
                                .contains("op=27,")) {
                    return true;
                }
            } catch (NoSuchFileException closedMeanwhile) {
                // It was no ring.
            }
        }
        return false;
    }

    private static List<String> filtered(String number, String errno, String transport) {
        return Programs.javaWithClassPath(GRANT, FilteredProcess.class.getName(), number, errno, transport);
    }

    private static void assertRefused(List<String> command, String... reasons) throws Exception {
        String output = Programs.run(command);
        assertMentions(output, "refused: io_uring is unavailable");
        assertMentions(output, "left over: []");
        List.of(reasons).forEach(reason -> assertMentions(output, reason));
    }

    /** The build may lie in a home folder that others cannot enter. */
    private static String copyForAnyUser(String classPath, Path folder) throws Exception {
        var copies = new ArrayList<String>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
                copies.add(folder.resolve(copies.size() + "-" + Path.of(entry).getFileName())
                        .toString());
                Programs.run(List.of("cp", "-R", entry, copies.getLast()));
            }
        }
        Programs.run(List.of("chmod", "-R", "a+rX", folder.toString()));
        return String.join(File.pathSeparator, copies);
    }
}
