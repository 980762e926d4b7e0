package io.reactor.natives.linux;

import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.CLibrary;
import io.reactor.natives.posix.PosixSystem;
import io.reactor.natives.posix.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.SocketAddress;

/** Linux's numbers and socket calls. */
final class Linux implements PosixSystem {
    static final int O_NONBLOCK = 0x800;
    static final int O_CLOEXEC = 0x80000;
    static final int MSG_NOSIGNAL = 0x4000;
    static final int SO_PEERNAME = 28;
    static final int SOL_UDP = 17;
    static final int UDP_SEGMENT = 103;
    static final int UDP_GRO = 104;
    static final int POLLIN = 0x1;
    static final int SIOCOUTQ = 0x5411;
    static final int SYS_EPOLL_PWAIT2 = 441;

    static final int EPOLL_CTL_ADD = 1;
    static final int EPOLL_CTL_MOD = 3;
    static final int EPOLLIN = 0x1;
    static final int EPOLLPRI = 0x2;
    static final int EPOLLOUT = 0x4;
    static final int EPOLLERR = 0x8;
    static final int EPOLLHUP = 0x10;
    static final int EPOLLRDBAND = 0x80;
    static final int EPOLLRDHUP = 0x2000;
    static final int EPOLLET = 0x80000000;

    static final int EPERM = 1;
    static final int EINTR = 4;
    static final int EIO = 5;
    static final int EAGAIN = 11;
    static final int ENOMEM = 12;
    static final int EBUSY = 16;
    static final int EINVAL = 22;
    static final int ENOSYS = 38;
    static final int ETIME = 62;
    static final int ENONET = 64;
    static final int EPROTO = 71;
    static final int EBADFD = 77;
    static final int EMSGSIZE = 90;
    static final int ENOPROTOOPT = 92;
    static final int ENETDOWN = 100;
    static final int ENETUNREACH = 101;
    static final int ECONNABORTED = 103;
    static final int ENOBUFS = 105;
    static final int EHOSTDOWN = 112;
    static final int EHOSTUNREACH = 113;
    static final int ECANCELED = 125;

    static final CLibrary LIBC = CLibrary.system();

    private static final CFunction SOCKET = new CFunction("socket");
    private static final CFunction ACCEPT4 = new CFunction("accept4");
    private static final CFunction POLL = new CFunction("poll");
    private static final CFunction SENDFILE = new CFunction("sendfile");
    private static final CFunction IOCTL = new CFunction("ioctl");

    final Architecture architecture;

    Linux(Architecture architecture) {
        this.architecture = architecture;
    }

    @Override
    public CLibrary library() {
        return LIBC;
    }

    @Override
    public int unixPathBytes() {
        return 108;
    }

    @Override
    public int value(Constant constant) {
        return switch (constant) {
            case AF_INET -> 2;
            case AF_INET6 -> 10;
            case SOCK_STREAM -> 1;
            case SHUT_WR -> 1;
            case SOL_SOCKET -> 1;
            case SO_ERROR -> 4;
            case SO_KEEPALIVE -> 9;
            case SO_LINGER -> 13;
            case SO_RCVBUF -> 8;
            case SO_REUSEADDR -> 2;
            case SO_SNDBUF -> 7;
            case IPPROTO_TCP -> 6;
            case TCP_NODELAY -> 1;
            case IPPROTO_IPV6 -> 41;
            case IPV6_V6ONLY -> 26;
            case AF_UNIX -> 1;
            case SOCK_DGRAM -> 2;
            case O_CLOEXEC -> O_CLOEXEC;
            case O_NONBLOCK -> O_NONBLOCK;
            case O_NOFOLLOW -> architecture.noFollowFlag;
            case SO_BROADCAST -> 6;
            case SO_REUSEPORT -> 15;
            case TCP_KEEPIDLE -> 4;
            case TCP_KEEPINTVL -> 5;
            case TCP_KEEPCNT -> 6;
            case TCP_USER_TIMEOUT -> 18;
            case IPPROTO_IP -> 0;
            case IP_ADD_MEMBERSHIP -> 35;
            case IP_DROP_MEMBERSHIP -> 36;
            case IP_MULTICAST_IF -> 32;
            case IP_MULTICAST_LOOP -> 34;
            case IP_MULTICAST_TTL -> 33;
            case IP_MULTICAST_ALL -> 49;
            case IPV6_JOIN_GROUP -> 20;
            case IPV6_LEAVE_GROUP -> 21;
            case IPV6_MULTICAST_IF -> 17;
            case IPV6_MULTICAST_LOOP -> 19;
            case IPV6_MULTICAST_HOPS -> 18;
            case IPV6_MULTICAST_ALL -> 29;
            case ECONNREFUSED -> 111;
            case EAGAIN -> EAGAIN;
            case EINTR -> EINTR;
            case EINPROGRESS -> 115;
            case ENOTCONN -> 107;
        };
    }

    @Override
    public int readFamily(MemorySegment socketAddress) {
        return socketAddress.get(ValueLayout.JAVA_SHORT, 0);
    }

    @Override
    public void writeFamily(MemorySegment socketAddress, int family, int addressBytes) {
        socketAddress.set(ValueLayout.JAVA_SHORT, 0, (short) family);
    }

    @Override
    public int socket(int family, int type) {
        return SOCKET.call(family, type | O_NONBLOCK | O_CLOEXEC, 0, 0);
    }

    @Override
    public LinuxDatagrams openDatagram(SocketAddress address) throws IOException {
        return new LinuxDatagrams(this, address);
    }

    @Override
    public int accept(int listener, long addressPointer, long lengthPointer) {
        return ACCEPT4.call(listener, addressPointer, lengthPointer, O_NONBLOCK | O_CLOEXEC);
    }

    /** An accept makes a socket before it looks at the queue, so one that fails costs ten times as much as this. */
    @Override
    public boolean mayHaveConnection(int listener) {
        MemorySegment pollfd = Scratch.current().value;
        pollfd.set(ValueLayout.JAVA_INT, 0, listener);
        pollfd.set(ValueLayout.JAVA_SHORT, Integer.BYTES, (short) POLLIN);
        return POLL.call(pollfd.address(), 1, 0, 0) != 0;
    }

    // By number, because the C library's wrappers spend two atomic operations on thread cancellation.

    @Override
    public long receive(int socket, MemorySegment into) {
        return CFunction.syscallInto(architecture.recvfromNumber, socket, into);
    }

    @Override
    public long send(int socket, long pointer, int length) {
        return CFunction.syscall(architecture.sendtoNumber, socket, pointer, length, MSG_NOSIGNAL, 0, 0);
    }

    @Override
    public long sendFile(int socket, int file, long position, int length) {
        MemorySegment offset = Scratch.current().value;
        offset.set(ValueLayout.JAVA_LONG, 0, position);
        long result = SENDFILE.callLong(socket, file, offset.address(), length);
        if (result == -EINVAL || result == -ENOSYS) {
            throw new UncheckedIOException(new IOException("The file system does not support sendfile"));
        }
        return result;
    }

    /** Linux hands a new connection's pending network error to accept; see accept(2). */
    @Override
    public boolean isLostConnection(int errno) {
        return switch (errno) {
            case ECONNABORTED, EPROTO, ENOPROTOOPT, ENONET, ENETDOWN, ENETUNREACH, EHOSTDOWN, EHOSTUNREACH -> true;
            default -> false;
        };
    }

    @Override
    public int unacknowledgedBytes(int socket) {
        MemorySegment count = Scratch.current().value;
        int result = IOCTL.callVariadic(socket, SIOCOUTQ, count.address());
        return result < 0 ? result : count.get(ValueLayout.JAVA_INT, 0);
    }
}
