package io.reactor.natives.macos;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.CLibrary;
import io.reactor.natives.posix.PosixSystem;
import io.reactor.natives.posix.Scratch;
import java.lang.foreign.MemorySegment;

/** The numbers and socket calls of macOS, which are the same on arm64 and x86-64. */
final class Darwin implements PosixSystem {
    static final int F_SETFD = 2;
    static final int F_SETFL = 4;
    static final int FD_CLOEXEC = 1;

    static final int SO_TYPE = 0x1008;
    static final int SO_NOSIGPIPE = 0x1022;
    static final int SO_NWRITE = 0x1024;

    static final int EVFILT_READ = -1;
    static final int EVFILT_WRITE = -2;
    static final int EVFILT_USER = -10;
    static final int EV_ADD = 0x1;
    static final int EV_ENABLE = 0x4;
    static final int EV_DISABLE = 0x8;
    static final int EV_CLEAR = 0x20;
    static final int EV_ERROR = 0x4000;
    static final int EV_EOF = 0x8000;
    static final int NOTE_TRIGGER = 0x1000000;

    static final int EINVAL = 22;
    static final int EPROTOTYPE = 41;
    static final int ECONNABORTED = 53;
    static final int ECONNRESET = 54;

    private static final int MAX_DATAGRAM_BYTES = 65_535;

    final CFunction kqueue;
    final CFunction kevent;

    private final CLibrary library;
    private final CFunction socket;
    private final CFunction accept;
    private final CFunction fcntl;
    private final CFunction getsockopt;
    private final CFunction read;
    private final CFunction write;
    private final CFunction sendfile;

    Darwin(CLibrary library) {
        this.library = library;
        kqueue = library.function("kqueue");
        kevent = library.function("kevent");
        socket = library.function("socket");
        accept = library.function("accept");
        fcntl = library.function("fcntl");
        getsockopt = library.function("getsockopt");
        read = library.function("read");
        write = library.function("write");
        sendfile = library.function("sendfile");
    }

    @Override
    public CLibrary library() {
        return library;
    }

    @Override
    public int value(Constant constant) {
        return switch (constant) {
            case AF_UNIX -> 1;
            case AF_INET -> 2;
            case AF_INET6 -> 30;
            case SOCK_STREAM -> 1;
            case SOCK_DGRAM -> 2;
            case SHUT_WR -> 1;
            case O_NONBLOCK -> 0x4;
            case O_NOFOLLOW -> 0x100;
            case O_CLOEXEC -> 0x1000000;
            case SOL_SOCKET -> 0xffff;
            case SO_REUSEADDR -> 0x4;
            case SO_KEEPALIVE -> 0x8;
            case SO_BROADCAST -> 0x20;
            case SO_LINGER -> 0x80;
            case SO_REUSEPORT -> 0x200;
            case SO_SNDBUF -> 0x1001;
            case SO_RCVBUF -> 0x1002;
            case SO_ERROR -> 0x1007;
            case IPPROTO_TCP -> 6;
            case TCP_NODELAY -> 0x1;
            case TCP_KEEPIDLE -> 0x10; // Called TCP_KEEPALIVE here.
            case TCP_KEEPINTVL -> 0x101;
            case TCP_KEEPCNT -> 0x102;
            case IPPROTO_IP -> 0;
            case IP_MULTICAST_IF -> 9;
            case IP_MULTICAST_TTL -> 10;
            case IP_MULTICAST_LOOP -> 11;
            case IP_ADD_MEMBERSHIP -> 12;
            case IP_DROP_MEMBERSHIP -> 13;
            case IPPROTO_IPV6 -> 41;
            case IPV6_MULTICAST_IF -> 9;
            case IPV6_MULTICAST_HOPS -> 10;
            case IPV6_MULTICAST_LOOP -> 11;
            case IPV6_JOIN_GROUP -> 12;
            case IPV6_LEAVE_GROUP -> 13;
            case IPV6_V6ONLY -> 27;
            case EINTR -> 4;
            case EAGAIN -> 35;
            case EINPROGRESS -> 36;
            case ENOTCONN -> 57;
            case ECONNREFUSED -> 61;
            case TCP_USER_TIMEOUT, IP_MULTICAST_ALL, IPV6_MULTICAST_ALL -> ABSENT;
        };
    }

    @Override
    public int unixPathBytes() {
        return 104;
    }

    @Override
    public int readFamily(MemorySegment socketAddress) {
        return socketAddress.get(JAVA_BYTE, 1);
    }

    @Override
    public void writeFamily(MemorySegment socketAddress, int family, int addressBytes) {
        socketAddress.set(JAVA_BYTE, 0, (byte) addressBytes);
        socketAddress.set(JAVA_BYTE, 1, (byte) family);
    }

    @Override
    public int socket(int family, int type) {
        int made = closeOnExec(socket.call(family, type, 0, 0));
        if (made >= 0) {
            made = keepUnless(fcntl.callVariadic(made, F_SETFL, value(Constant.O_NONBLOCK)), made);
        }
        if (made >= 0) {
            made = keepUnless(setInt(made, SO_NOSIGPIPE, 1), made);
        }
        if (made >= 0 && type == value(Constant.SOCK_DGRAM)) {
            // A datagram must fit the send buffer, which starts at 9216 bytes.
            made = keepUnless(setInt(made, value(Constant.SO_SNDBUF), MAX_DATAGRAM_BYTES), made);
        }
        return made;
    }

    /** The connection inherits O_NONBLOCK and SO_NOSIGPIPE. */
    @Override
    public int accept(int listener, long addressPointer, long lengthPointer) {
        return closeOnExec(accept.call(listener, addressPointer, lengthPointer, 0));
    }

    @Override
    public boolean isLostConnection(int errno) {
        return errno == ECONNABORTED;
    }

    @Override
    public int setOption(int socket, int level, int name, MemorySegment value) {
        int result = PosixSystem.super.setOption(socket, level, name, value);
        if (result == -EINVAL && setInt(socket, SO_NOSIGPIPE, 1) == -EINVAL) {
            // Once both directions have ended, every option is refused, and none matters. Input may still be unread.
            return 0;
        }
        boolean reuses = result == 0
                && level == value(Constant.SOL_SOCKET)
                && name == value(Constant.SO_REUSEADDR)
                && value.get(JAVA_INT, 0) != 0;
        // Datagram sockets need both options to share a port. The JDK's sockets set both too.
        return reuses && getInt(socket, SO_TYPE) == value(Constant.SOCK_DGRAM)
                ? setInt(socket, value(Constant.SO_REUSEPORT), 1)
                : result;
    }

    @Override
    public boolean joinsMappedGroups() {
        return true;
    }

    @Override
    public long receive(int socket, MemorySegment into) {
        return read.callInto(socket, into);
    }

    @Override
    public long send(int socket, long pointer, int length) {
        return orReset(write.callLong(socket, pointer, length, 0));
    }

    @Override
    public long sendGathered(int socket, long iovecsPointer, int count) {
        return orReset(PosixSystem.super.sendGathered(socket, iovecsPointer, count));
    }

    /** The length must not be zero, which would mean the rest of the file. */
    @Override
    public long sendFile(int socket, int file, long position, int length) {
        MemorySegment count = Scratch.current().value;
        count.set(JAVA_LONG, 0, length);
        int result = sendfile.call(file, socket, position, count.address(), 0, 0);
        long sent = count.get(JAVA_LONG, 0);
        // These two errors can come after some bytes were sent.
        boolean stopped = result == -value(Constant.EAGAIN) || result == -value(Constant.EINTR);
        return result == 0 || (stopped && sent > 0) ? sent : orReset(result);
    }

    @Override
    public int unacknowledgedBytes(int socket) {
        return getInt(socket, SO_NWRITE);
    }

    /** A send on a connection that was just reset can fail with errors that would mislead. */
    private long orReset(long result) {
        return result == -EPROTOTYPE || result == -value(Constant.ENOTCONN) ? -ECONNRESET : result;
    }

    /** No call makes a socket with this flag already set. */
    private int closeOnExec(int made) {
        return made < 0 ? made : keepUnless(fcntl.callVariadic(made, F_SETFD, FD_CLOEXEC), made);
    }

    /** Returns the descriptor, or closes it and returns the error. */
    private int keepUnless(int error, int descriptor) {
        if (error < 0) {
            library.close(descriptor);
            return error;
        }
        return descriptor;
    }

    private int setInt(int socket, int name, int number) {
        MemorySegment memory = Scratch.current().value.asSlice(0, Integer.BYTES);
        memory.set(JAVA_INT, 0, number);
        return PosixSystem.super.setOption(socket, value(Constant.SOL_SOCKET), name, memory);
    }

    private int getInt(int socket, int name) {
        MemorySegment valueAndLength = Scratch.current().value;
        valueAndLength.setAtIndex(JAVA_INT, 1, Integer.BYTES);
        long address = valueAndLength.address();
        int result = getsockopt.call(socket, value(Constant.SOL_SOCKET), name, address, address + Integer.BYTES);
        return result < 0 ? result : valueAndLength.get(JAVA_INT, 0);
    }
}
