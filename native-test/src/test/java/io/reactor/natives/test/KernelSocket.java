package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.channel.Channel;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** A channel's socket as Linux sees it. */
@SuppressWarnings("restricted")
record KernelSocket(String description) {
    enum Option {
        TCP_NODELAY(6, 1),
        TCP_KEEPIDLE(6, 4),
        TCP_KEEPINTVL(6, 5),
        TCP_KEEPCNT(6, 6),
        TCP_USER_TIMEOUT(6, 18),
        IP_MULTICAST_TTL(0, 33),
        IP_MULTICAST_LOOP(0, 34),
        IPV6_MULTICAST_HOPS(41, 18),
        IPV6_MULTICAST_LOOP(41, 19);

        private final int level;
        private final int number;

        Option(int level, int number) {
            this.level = level;
            this.number = number;
        }
    }

    static KernelSocket tcp(Channel channel, String state) throws Exception {
        return find(channel, "-t", state);
    }

    static KernelSocket udp(Channel channel) throws Exception {
        return find(channel, "-u", "all");
    }

    int option(Option option) throws Throwable {
        var integer = ValueLayout.JAVA_INT;
        MethodHandle getsockopt = link(
                "getsockopt",
                FunctionDescriptor.of(integer, integer, integer, integer, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        try (var arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(integer);
            MemorySegment length = arena.allocateFrom(integer, Integer.BYTES);
            assertEquals(0, (int) getsockopt.invokeExact(descriptor(), option.level, option.number, value, length));
            return value.get(integer, 0);
        }
    }

    /** Returns the size of what the next receive would get, and leaves it there. */
    long nextPacketBytes() throws Throwable {
        var size = ValueLayout.JAVA_LONG;
        MethodHandle recv =
                link("recv", FunctionDescriptor.of(size, ValueLayout.JAVA_INT, size, size, ValueLayout.JAVA_INT));
        int peekAtFullLength = 0x2 | 0x20;
        return (long) recv.invokeExact(descriptor(), 0L, 0L, peekAtFullLength);
    }

    private int descriptor() {
        return Integer.parseInt(
                description.replaceAll("(?s).*pid=" + ProcessHandle.current().pid() + ",fd=(\\d+).*", "$1"));
    }

    private static KernelSocket find(Channel channel, String protocol, String state) throws Exception {
        Platform.requireLinuxProgram("ss");
        String port = ":" + Contract.portOf(channel.localAddress());
        return new KernelSocket(Programs.run(List.of("ss", "-Hnmop", protocol, "state", state, "sport", "=", port)));
    }

    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
