package io.reactor.natives.posix;

import static io.reactor.natives.posix.PosixSystem.Constant.AF_INET;
import static io.reactor.natives.posix.PosixSystem.Constant.AF_INET6;
import static io.reactor.natives.posix.PosixSystem.Constant.AF_UNIX;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;

/** Converts between Java's addresses and {@code sockaddr_in}, {@code sockaddr_in6} or {@code sockaddr_un}. */
final class SocketAddresses {
    /** The encoding in which the JDK hands file names to the system. */
    static final Charset FILE_NAMES =
            Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"), StandardCharsets.UTF_8);

    private static final ValueLayout.OfShort PORT = ValueLayout.JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int PORT_OFFSET = 2;
    static final int V4_BYTES = 16;
    private static final int V4_ADDRESS_OFFSET = 4;
    static final int V6_BYTES = 28;
    private static final int V6_ADDRESS_OFFSET = 8;
    private static final int V6_SCOPE_OFFSET = 24;
    private static final int UNIX_PATH_OFFSET = 2;

    private SocketAddresses() {}

    static PosixSystem.Constant familyOf(SocketAddress address) {
        if (address instanceof InetSocketAddress inet) {
            return inet.getAddress() instanceof Inet6Address ? AF_INET6 : AF_INET;
        }
        return AF_UNIX;
    }

    /** Writes the address as a socket of this family takes it, and returns the length. */
    static int write(PosixSystem system, PosixSystem.Constant family, SocketAddress address, MemorySegment target)
            throws SocketException {
        int length = address instanceof InetSocketAddress inet
                ? writeInternet(family == AF_INET6, inet, target)
                : writeUnix(system, (UnixDomainSocketAddress) address, target);
        system.writeFamily(target, system.value(family), length);
        return length;
    }

    /** An IPv4 peer of an IPv6 socket comes back as IPv4. */
    static SocketAddress read(PosixSystem system, MemorySegment source, int length) throws UnknownHostException {
        int family = length < UNIX_PATH_OFFSET ? system.value(AF_UNIX) : system.readFamily(source);
        if (family == system.value(AF_UNIX)) {
            byte[] path = source.asSlice(
                            UNIX_PATH_OFFSET, Math.clamp(length - UNIX_PATH_OFFSET, 0, system.unixPathBytes()))
                    .toArray(JAVA_BYTE);
            int end = 0;
            while (end < path.length && path[end] != 0) {
                end++;
            }
            return unixAddress(new String(path, 0, end, FILE_NAMES));
        }
        boolean v6 = family == system.value(AF_INET6);
        byte[] bytes =
                (v6 ? source.asSlice(V6_ADDRESS_OFFSET, 16) : source.asSlice(V4_ADDRESS_OFFSET, 4)).toArray(JAVA_BYTE);
        int scope = v6 ? source.get(JAVA_INT, V6_SCOPE_OFFSET) : 0;
        InetAddress address =
                scope == 0 ? InetAddress.getByAddress(bytes) : Inet6Address.getByAddress(null, bytes, scope);
        return new InetSocketAddress(address, Short.toUnsignedInt(source.get(PORT, PORT_OFFSET)));
    }

    /** A peer chooses its own name, which need not be one that this JVM can spell. */
    private static SocketAddress unixAddress(String path) {
        try {
            return UnixDomainSocketAddress.of(path);
        } catch (InvalidPathException e) {
            return UnixDomainSocketAddress.of("");
        }
    }

    private static int writeInternet(boolean v6, InetSocketAddress address, MemorySegment target)
            throws SocketException {
        byte[] bytes = address.getAddress().getAddress();
        if (!v6 && bytes.length > 4) {
            throw new SocketException("an IPv4 socket cannot reach an IPv6 address");
        }
        int length = v6 ? V6_BYTES : V4_BYTES;
        target.asSlice(0, length).fill((byte) 0);
        target.set(PORT, PORT_OFFSET, (short) address.getPort());
        int offset = v6 ? V6_SCOPE_OFFSET - bytes.length : V4_ADDRESS_OFFSET;
        MemorySegment.copy(bytes, 0, target, JAVA_BYTE, offset, bytes.length);
        if (address.getAddress() instanceof Inet6Address scoped) {
            target.set(JAVA_INT, V6_SCOPE_OFFSET, scoped.getScopeId());
        } else if (v6) {
            // The mapped form, ::ffff:a.b.c.d.
            target.set(PORT, offset - Short.BYTES, (short) -1);
        }
        return length;
    }

    private static int writeUnix(PosixSystem system, UnixDomainSocketAddress address, MemorySegment target)
            throws SocketException {
        byte[] path = address.getPath().toString().getBytes(FILE_NAMES);
        if (path.length >= system.unixPathBytes()) {
            throw new SocketException("the path is too long: it has " + path.length + " bytes, and the system allows "
                    + (system.unixPathBytes() - 1));
        }
        MemorySegment.copy(path, 0, target, JAVA_BYTE, UNIX_PATH_OFFSET, path.length);
        target.set(JAVA_BYTE, UNIX_PATH_OFFSET + path.length, (byte) 0);
        return UNIX_PATH_OFFSET + path.length + 1;
    }
}
