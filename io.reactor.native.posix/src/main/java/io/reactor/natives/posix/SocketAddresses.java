package io.reactor.natives.posix;

import static io.reactor.natives.posix.PosixSystem.Constant.AF_INET;
import static io.reactor.natives.posix.PosixSystem.Constant.AF_INET6;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/** Converts between Java's addresses and {@code sockaddr_in} or {@code sockaddr_in6}. */
final class SocketAddresses {
    private static final ValueLayout.OfShort PORT = ValueLayout.JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int PORT_OFFSET = 2;
    private static final int V4_BYTES = 16;
    private static final int V4_ADDRESS_OFFSET = 4;
    private static final int V6_BYTES = 28;
    private static final int V6_ADDRESS_OFFSET = 8;
    private static final int V6_SCOPE_OFFSET = 24;

    private SocketAddresses() {}

    static boolean isIpv6(SocketAddress address) {
        return ((InetSocketAddress) address).getAddress() instanceof Inet6Address;
    }

    /** Returns the length written. */
    static int write(PosixSystem system, SocketAddress address, MemorySegment target) {
        var inet = (InetSocketAddress) address;
        byte[] bytes = inet.getAddress().getAddress();
        boolean v6 = isIpv6(inet);
        int length = v6 ? V6_BYTES : V4_BYTES;
        target.asSlice(0, length).fill((byte) 0);
        system.writeFamily(target, system.value(v6 ? AF_INET6 : AF_INET), length);
        target.set(PORT, PORT_OFFSET, (short) inet.getPort());
        MemorySegment.copy(bytes, 0, target, JAVA_BYTE, v6 ? V6_ADDRESS_OFFSET : V4_ADDRESS_OFFSET, bytes.length);
        if (inet.getAddress() instanceof Inet6Address scoped) {
            target.set(JAVA_INT, V6_SCOPE_OFFSET, scoped.getScopeId());
        }
        return length;
    }

    /** An IPv4 peer of an IPv6 socket comes back as IPv4. */
    static InetSocketAddress read(PosixSystem system, MemorySegment source) throws UnknownHostException {
        boolean v6 = system.readFamily(source) == system.value(AF_INET6);
        byte[] bytes =
                (v6 ? source.asSlice(V6_ADDRESS_OFFSET, 16) : source.asSlice(V4_ADDRESS_OFFSET, 4)).toArray(JAVA_BYTE);
        int scope = v6 ? source.get(JAVA_INT, V6_SCOPE_OFFSET) : 0;
        InetAddress address =
                scope == 0 ? InetAddress.getByAddress(bytes) : Inet6Address.getByAddress(null, bytes, scope);
        return new InetSocketAddress(address, Short.toUnsignedInt(source.get(PORT, PORT_OFFSET)));
    }
}
