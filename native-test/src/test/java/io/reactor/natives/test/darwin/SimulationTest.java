package io.reactor.natives.test.darwin;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.natives.macos.KqueueTransport;
import io.reactor.natives.posix.CLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Passing on the simulation means something only if what Linux would take fails there. */
@EnabledOnOs(OS.LINUX)
class SimulationTest {
    private static final int INET = 2;
    private static final int STREAM = 1;
    private static final int DGRAM = 2;
    private static final int DARWIN_SOL_SOCKET = 0xffff;

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment memory = arena.allocate(16 << 10, Long.BYTES);
    private final List<Integer> opened = new ArrayList<>();
    private CLibrary library;
    private int misused;

    @BeforeEach
    void expectMisuse() throws IOException {
        try {
            library = Simulation.library();
        } catch (IOException e) {
            assumeTrue(Boolean.parseBoolean(System.getenv("CI")), e.getMessage());
            throw e;
        }
        misused = -call("expect_misuse", 1);
    }

    @AfterEach
    void closeAll() {
        if (library != null) {
            call("expect_misuse", 0);
            opened.forEach(library::close);
        }
    }

    @Test
    void linuxNumbersAreMisuse() {
        int inet6 = 10;
        int nonBlock = 0x800;
        int solSocket = 1;
        int keepAlive = 9;
        int noSignal = 0x4000;
        int socket = prepared(STREAM);
        assertEquals(misused, call("socket", inet6, STREAM));
        assertEquals(misused, call("socket", INET, STREAM | nonBlock));
        assertEquals(misused, call("fcntl", socket, 4, nonBlock));
        assertEquals(misused, call("setsockopt", socket, solSocket, 8, memory.address(), 4));
        assertEquals(misused, call("setsockopt", socket, DARWIN_SOL_SOCKET, keepAlive, memory.address(), 4));
        assertEquals(0, call("setsockopt", socket, DARWIN_SOL_SOCKET, 8, memory.address(), 4));
        assertEquals(misused, call("sendto", socket, memory.address(), 1, noSignal));
    }

    @Test
    void linuxAddressesAreMisuse() {
        int socket = prepared(STREAM);
        assertEquals(misused, call("bind", socket, loopback(INET, 0), 16));
        assertEquals(misused, call("bind", socket, loopback(0, INET), 16));
        assertEquals(0, call("bind", socket, loopback(16, INET), 16));
    }

    @Test
    void linuxFunctionsAreAbsent() {
        for (String name : List.of("accept4", "syscall", "recvmmsg", "epoll_wait")) {
            Throwable cause =
                    assertThrows(IllegalStateException.class, () -> call(name)).getCause();
            assertEquals(NoSuchElementException.class, cause.getClass());
        }
    }

    @Test
    void aSocketThatCouldBlockOrSignalIsMisuse() {
        int socket = open("socket", INET, STREAM);
        assertEquals(misused, call("read", socket, memory.address(), 1));
        assertEquals(0, call("fcntl", socket, 4, 0x4));
        assertEquals(misused, call("write", socket, memory.address(), 1));
    }

    @Test
    void errorsHaveDarwinsNumbers() {
        int socket = prepared(DGRAM);
        assertEquals(0, call("bind", socket, loopback(16, INET), 16));
        assertEquals(-35, call("read", socket, memory.address(), 1));
        assertEquals("Connection reset by peer", library.describe(54));
        assertEquals("Unknown error", library.describe(104));
    }

    @Test
    void aDatagramMustFitTheSendBuffer() {
        int socket = prepared(DGRAM);
        long own = loopback(16, INET);
        assertEquals(0, call("bind", socket, own, 16));
        assertEquals(
                0,
                call(
                        "getsockname",
                        socket,
                        own,
                        arena.allocateFrom(JAVA_INT, 16).address()));
        assertEquals(9216, call("sendto", socket, memory.address(), 9216, 0, own, 16));
        assertEquals(-40, call("sendto", socket, memory.address(), 9217, 0, own, 16));
    }

    @Test
    void aFailedChangeComesBackAsAnEventWithoutAWait() {
        int kqueue = open("kqueue");
        long enableRead = 0x0004_ffffL;
        long change = arena.allocateFrom(JAVA_LONG, prepared(STREAM), enableRead, 0, 0)
                .address();
        int noEntry = 2;
        assertEquals(-noEntry, call("kevent", kqueue, change, 1));
        assertEquals(1, call("kevent", kqueue, change, 1, memory.address(), 1));
        assertEquals(enableRead | 0x4000_0000L, memory.getAtIndex(JAVA_LONG, 1));
        assertEquals(noEntry, memory.getAtIndex(JAVA_LONG, 2));
    }

    @Test
    void theRealTransportNeverCallsLinux() {
        assertEquals(
                "this is Linux, not macOS",
                assertThrows(IOException.class, new KqueueTransport()::open).getMessage());
    }

    private int prepared(int type) {
        int socket = open("socket", INET, type);
        int setFlags = 4;
        int noSigpipe = 0x1022;
        assertEquals(0, call("fcntl", socket, setFlags, 0x4));
        assertEquals(
                0,
                call(
                        "setsockopt",
                        socket,
                        DARWIN_SOL_SOCKET,
                        noSigpipe,
                        arena.allocateFrom(JAVA_INT, 1).address(),
                        4));
        return socket;
    }

    private long loopback(int firstByte, int secondByte) {
        byte[] start = {(byte) firstByte, (byte) secondByte, 0, 0, 127, 0, 0, 1};
        return arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(start, 16)).address();
    }

    private int open(String function, long... arguments) {
        opened.add(call(function, arguments));
        assertTrue(opened.getLast() >= 0);
        return opened.getLast();
    }

    private int call(String function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, 6);
        return library.function(function).call(all[0], all[1], all[2], all[3], all[4], all[5]);
    }
}
