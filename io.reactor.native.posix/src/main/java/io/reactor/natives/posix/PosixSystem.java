package io.reactor.natives.posix;

import java.lang.foreign.MemorySegment;

/** What differs between systems in the socket interface: numbers, one layout, and a few calls. */
public interface PosixSystem {
    /** The constants that sockets need, named as in C. */
    enum Constant {
        AF_INET,
        AF_INET6,
        SOCK_STREAM,
        SHUT_WR,
        SOL_SOCKET,
        SO_ERROR,
        SO_KEEPALIVE,
        SO_LINGER,
        SO_RCVBUF,
        SO_REUSEADDR,
        SO_SNDBUF,
        IPPROTO_TCP,
        TCP_NODELAY,
        IPPROTO_IPV6,
        IPV6_V6ONLY,
        EAGAIN,
        EINTR,
        EINPROGRESS,
        ENOTCONN
    }

    int value(Constant constant);

    int readFamily(MemorySegment socketAddress);

    /** Writes the first two bytes of a socket address. */
    void writeFamily(MemorySegment socketAddress, int family, int addressBytes);

    /** Returns a non-blocking, close-on-exec socket, or the negated error. */
    int socket(int family, int type);

    /** Returns a non-blocking, close-on-exec connection, or the negated error. */
    int accept(int listener, long addressPointer, long lengthPointer);

    /** Returns the bytes received, or the negated error. */
    long receive(int socket, MemorySegment into);

    /** Returns the bytes sent, or the negated error. It raises no signal. */
    long send(int socket, long pointer, int length);

    /** Returns whether this error from {@link #accept} concerns only the one connection, so that the next may work. */
    boolean isLostConnection(int errno);

    /** Returns the bytes sent but not yet acknowledged, or a negative number. */
    int unacknowledgedBytes(int socket);
}
