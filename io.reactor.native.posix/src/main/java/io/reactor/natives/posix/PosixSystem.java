package io.reactor.natives.posix;

import io.reactor.channel.readiness.SocketSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;

/** What differs between systems in the socket interface: numbers, two layouts, and a few calls. */
public interface PosixSystem extends SocketSource {
    /** The value of a constant that the system does not have. */
    int ABSENT = -1;

    /** The constants that sockets need, named as on Linux. */
    enum Constant {
        AF_INET,
        AF_INET6,
        AF_UNIX,
        SOCK_STREAM,
        SOCK_DGRAM,
        SHUT_WR,
        O_CLOEXEC,
        O_NONBLOCK,
        O_NOFOLLOW,
        SOL_SOCKET,
        SO_BROADCAST,
        SO_ERROR,
        SO_KEEPALIVE,
        SO_LINGER,
        SO_RCVBUF,
        SO_REUSEADDR,
        SO_REUSEPORT,
        SO_SNDBUF,
        IPPROTO_TCP,
        TCP_NODELAY,
        TCP_KEEPIDLE,
        TCP_KEEPINTVL,
        TCP_KEEPCNT,
        TCP_USER_TIMEOUT,
        IPPROTO_IP,
        IP_ADD_MEMBERSHIP,
        IP_DROP_MEMBERSHIP,
        IP_MULTICAST_IF,
        IP_MULTICAST_LOOP,
        IP_MULTICAST_TTL,
        IP_MULTICAST_ALL,
        IPPROTO_IPV6,
        IPV6_V6ONLY,
        IPV6_JOIN_GROUP,
        IPV6_LEAVE_GROUP,
        IPV6_MULTICAST_IF,
        IPV6_MULTICAST_LOOP,
        IPV6_MULTICAST_HOPS,
        IPV6_MULTICAST_ALL,
        EAGAIN,
        EINTR,
        EINPROGRESS,
        ENOTCONN,
        ECONNREFUSED
    }

    CLibrary library();

    int value(Constant constant);

    /** Returns the size of {@code sun_path}. */
    int unixPathBytes();

    int readFamily(MemorySegment socketAddress);

    /** Writes the first two bytes of a socket address. */
    void writeFamily(MemorySegment socketAddress, int family, int addressBytes);

    /** Returns a non-blocking, close-on-exec socket, or the negated error. */
    int socket(int family, int type);

    /** Returns a non-blocking, close-on-exec connection, or the negated error. */
    int accept(int listener, long addressPointer, long lengthPointer);

    /** Returns false only if no connection is waiting. A system need not look, if a failing accept is cheap. */
    default boolean mayHaveConnection(int listener) {
        return true;
    }

    /** Returns the bytes received, or the negated error. */
    long receive(int socket, MemorySegment into);

    /** Returns the bytes sent, or the negated error. It raises no signal. */
    long send(int socket, long pointer, int length);

    /** Returns the bytes sent, or the negated error. The JVM ignores SIGPIPE, so a closed connection just fails it. */
    default long sendGathered(int socket, long iovecsPointer, int count) {
        return library().writev.callLong(socket, iovecsPointer, count, 0);
    }

    /** Returns zero, or the negated error. */
    default int setOption(int socket, int level, int name, MemorySegment value) {
        return library().setsockopt.call(socket, level, name, value.address(), value.byteSize());
    }

    /** Returns whether an IPv6 socket joins an IPv4 group by its mapped address, and not with IPv4's option. */
    default boolean joinsMappedGroups() {
        return false;
    }

    /** Returns the bytes sent if there were any, zero at the end of the file, or the negated error. */
    long sendFile(int socket, int file, long position, int length);

    /** Returns whether this error from {@link #accept} concerns only the one connection, so that the next may work. */
    boolean isLostConnection(int errno);

    /** Returns the bytes sent but not yet acknowledged, or a negative number. */
    int unacknowledgedBytes(int socket);

    @Override
    default PosixSocket openStream(SocketAddress address, boolean listener) throws IOException {
        return PosixSocket.open(this, address);
    }

    @Override
    default PosixDatagrams openDatagram(SocketAddress address) throws IOException {
        return new PosixDatagrams(this, address);
    }
}
