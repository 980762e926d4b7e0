package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transport;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** The transports under test, and what the tests need of the system. */
final class Platform {
    private Platform() {}

    /** Every transport, fastest first. */
    static List<Transport> transports() {
        return List.of(Transport.EPOLL, Transport.IO_URING, Transport.KQUEUE, Transport.NIO);
    }

    /** Skips the test if the transport does not work here, except in CI on a system that should have it. */
    static void require(Transport transport) {
        assumeTrue(!System.getProperty("test.absentTransports", "").contains(transport.name()), "not under QEMU");
        try {
            EventLoopGroup.builder().threads(1).transport(transport).build().close();
        } catch (UnsupportedOperationException e) {
            require(false, homeOf(transport), e.getMessage());
        }
    }

    /** QEMU passes on only some socket options, and too few of those for multicast. */
    static void requireUnemulatedMulticast() {
        assumeTrue(System.getProperty("test.absentTransports") == null, "QEMU lacks multicast options");
    }

    static void requireLinux() {
        assumeTrue(OS.LINUX.isCurrentOs(), "needs Linux");
    }

    static void requireLinuxProgram(String name) {
        boolean found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
        require(found && OS.LINUX.isCurrentOs(), OS.LINUX, name + " is not installed");
    }

    static boolean isNativeLinux(Transport transport) {
        return transport == Transport.EPOLL || transport == Transport.IO_URING;
    }

    static void requireOnLinux(boolean present, String problem) {
        require(present && OS.LINUX.isCurrentOs(), OS.LINUX, problem);
    }

    static void requireIpv6() {
        try {
            new ServerSocket(0, 1, InetAddress.ofLiteral("::1")).close();
        } catch (IOException e) {
            assumeTrue(false, "the system has no IPv6 loopback");
        }
    }

    private static OS homeOf(Transport transport) {
        return switch (transport) {
            case EPOLL, IO_URING -> OS.LINUX;
            // On Linux it runs over a simulation of macOS.
            case KQUEUE -> OS.MAC.isCurrentOs() ? OS.MAC : OS.LINUX;
            case NIO, AUTO -> OS.current();
        };
    }

    private static void require(boolean present, OS expectedOn, String problem) {
        if (Boolean.parseBoolean(System.getenv("CI")) && expectedOn.isCurrentOs()) {
            assertTrue(present, problem);
        }
        assumeTrue(present, problem);
    }
}
