package io.reactor.natives.test;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.CLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Things that Linux's sockets do only rarely. */
class LinuxQuirksTest extends Contract {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int SOL_SOCKET = 1;
    private static final int SCM_RIGHTS = 1;

    @BeforeEach
    void needsLinux() {
        Platform.requireLinux();
    }

    /** A receive stops at the end of the bytes that a descriptor came with, however much room is left; see unix(7). */
    @Test
    void aDescriptorThatAUnixPeerPassesHidesNothingBehindIt(@TempDir Path folder) throws Exception {
        var recorder = new Recorder();
        Path path = folder.resolve("s");
        done(server(recorder).bind(UnixDomainSocketAddress.of(path)));
        int peer = connectTo(path);
        recorder.await("active");
        Runnable release = holdLoop();
        for (String word : List.of("one", "two", "three")) {
            sendWithDescriptor(peer, word);
        }
        release.run();
        recorder.awaitBytes(11);
        assertEquals("onetwothree", recorder.text());
    }

    /** It happens by chance to a client that keeps calling a server that is down, and then takes that server's port. */
    @Test
    void aSocketThatConnectsToItselfIsRefused() throws Exception {
        ServerSocket gone = plainListener();
        SocketAddress address = gone.getLocalSocketAddress();
        gone.close();
        var recorder = new Recorder();
        assertFails(
                ConnectException.class, client(recorder).localAddress(address).connect(address), "itself");
        assertEquals(List.of("added", "registered", "unregistered", "removed"), recorder.events);
    }

    private int connectTo(Path path) {
        int socket = new CFunction("socket").call(AF_UNIX, SOCK_STREAM, 0, 0);
        closeLater(() -> CLibrary.system().close(socket));
        try (var arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocateFrom("\1\0" + path);
            assertEquals(0, new CFunction("connect").call(socket, address.address(), address.byteSize(), 0));
        }
        return socket;
    }

    /** Passes standard input along. The structures are {@code iovec}, {@code cmsghdr} and {@code msghdr}. */
    private static void sendWithDescriptor(int socket, String text) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, text.getBytes(UTF_8));
            MemorySegment part = arena.allocateFrom(JAVA_LONG, bytes.address(), bytes.byteSize());
            MemorySegment control = arena.allocateFrom(JAVA_INT, 20, 0, SOL_SOCKET, SCM_RIGHTS, 0, 0);
            MemorySegment header =
                    arena.allocateFrom(JAVA_LONG, 0, 0, part.address(), 1, control.address(), control.byteSize(), 0);
            assertEquals(text.length(), new CFunction("sendmsg").callLong(socket, header.address(), 0, 0));
        }
    }
}
