package io.reactor.natives.posix;

import static io.reactor.natives.posix.Descriptors.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.readiness.NonBlockingSocket;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A non-blocking stream socket. Its calls never sleep, so no signal interrupts them. */
public final class PosixSocket implements NonBlockingSocket {
    private static final CFunction BIND = new CFunction("bind");
    private static final CFunction LISTEN = new CFunction("listen");
    private static final CFunction CONNECT = new CFunction("connect");
    private static final CFunction GETSOCKNAME = new CFunction("getsockname");
    private static final CFunction GETSOCKOPT = new CFunction("getsockopt");
    private static final CFunction SETSOCKOPT = new CFunction("setsockopt");
    private static final CFunction WRITEV = new CFunction("writev");
    private static final CFunction SHUTDOWN = new CFunction("shutdown");

    private final PosixSystem system;
    private final boolean ipv6;
    private int descriptor;
    private @Nullable SocketAddress local;
    private @Nullable SocketAddress remote;

    private PosixSocket(PosixSystem system, int descriptor, boolean ipv6) {
        this.system = system;
        this.descriptor = descriptor;
        this.ipv6 = ipv6;
    }

    public static PosixSocket open(PosixSystem system, SocketAddress address) throws IOException {
        boolean ipv6 = SocketAddresses.isIpv6(address);
        int family = system.value(ipv6 ? Constant.AF_INET6 : Constant.AF_INET);
        return new PosixSocket(system, check(system.socket(family, system.value(Constant.SOCK_STREAM))), ipv6);
    }

    public int descriptor() {
        return descriptor;
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        int number = value instanceof Boolean on ? (on ? 1 : 0) : (Integer) value;
        Constant level = option == ChannelOption.TCP_NODELAY ? Constant.IPPROTO_TCP : Constant.SOL_SOCKET;
        check(setInts(level, Constant.valueOf(option.toString()), number));
    }

    @Override
    public void bind(SocketAddress address) throws IOException {
        if (ipv6) {
            // As in the JDK, the IPv6 wildcard takes IPv4 too, whatever the system's default.
            check(setInts(Constant.IPPROTO_IPV6, Constant.IPV6_V6ONLY, 0));
        }
        check(callWithAddress(BIND, address));
    }

    @Override
    public void listen(SocketAddress address, int backlog) throws IOException {
        bind(address);
        check(LISTEN.call(descriptor, backlog, 0, 0));
    }

    @Override
    public @Nullable NonBlockingSocket accept() throws IOException {
        Scratch scratch = Scratch.current();
        int result;
        do {
            result = system.accept(descriptor, scratch.address.address(), scratch.lengthOf(Scratch.ADDRESS_BYTES));
        } while (result < 0 && system.isLostConnection(-result));
        if (is(result, Constant.EAGAIN)) {
            return null;
        }
        var accepted = new PosixSocket(system, check(result), ipv6);
        accepted.remote = SocketAddresses.read(system, scratch.address);
        // Unless the listener has a wildcard, its connections have its address, which saves asking.
        if (local instanceof InetSocketAddress bound && !bound.getAddress().isAnyLocalAddress()) {
            accepted.local = bound;
        }
        return accepted;
    }

    @Override
    public boolean connect(SocketAddress address) throws IOException {
        remote = address;
        int result = callWithAddress(CONNECT, address);
        return !is(result, Constant.EINPROGRESS) && !is(result, Constant.EINTR) && check(result) == 0;
    }

    @Override
    public boolean finishConnect() throws IOException {
        Scratch scratch = Scratch.current();
        check(GETSOCKOPT.call(
                descriptor,
                system.value(Constant.SOL_SOCKET),
                system.value(Constant.SO_ERROR),
                scratch.value.address(),
                scratch.lengthOf(Integer.BYTES)));
        return check(-scratch.value.get(JAVA_INT, 0)) == 0;
    }

    @Override
    public SocketAddress localAddress() throws IOException {
        if (local == null) {
            Scratch scratch = Scratch.current();
            check(GETSOCKNAME.call(descriptor, scratch.address.address(), scratch.lengthOf(Scratch.ADDRESS_BYTES), 0));
            local = SocketAddresses.read(system, scratch.address);
        }
        return local;
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return remote;
    }

    @Override
    public int receive(MemorySegment into) throws IOException {
        long result = system.receive(descriptor, into);
        return result == 0 ? END_OF_INPUT : transferred(result);
    }

    @Override
    public long send(ContiguousBuffer[] buffers, int count) throws IOException {
        if (count == 1) {
            ContiguousBuffer only = buffers[0];
            return transferred(system.send(descriptor, only.readerAddress(), only.readableBytes()));
        }
        // The JVM ignores SIGPIPE, so this too just fails on a closed connection.
        MemorySegment iovecs = Scratch.current().iovecs;
        for (int i = 0; i < count; i++) {
            iovecs.setAtIndex(JAVA_LONG, 2L * i, buffers[i].readerAddress());
            iovecs.setAtIndex(JAVA_LONG, 2L * i + 1, buffers[i].readableBytes());
        }
        return transferred(WRITEV.callLong(descriptor, iovecs.address(), count, 0));
    }

    @Override
    public long unacknowledgedBytes() {
        return Math.max(system.unacknowledgedBytes(descriptor), -1);
    }

    @Override
    public void shutdownOutput() throws IOException {
        int result = SHUTDOWN.call(descriptor, system.value(Constant.SHUT_WR), 0, 0);
        // After a reset there is no output left to end, and the next receive tells why.
        if (!is(result, Constant.ENOTCONN)) {
            check(result);
        }
    }

    @Override
    public void close(boolean reset) {
        if (reset) {
            setInts(Constant.SOL_SOCKET, Constant.SO_LINGER, 1, 0);
        }
        Descriptors.close(descriptor);
        // The number may be reused at once.
        descriptor = -1;
    }

    private int transferred(long result) throws SocketException {
        return result < 0 && is(result, Constant.EAGAIN) ? 0 : check(result);
    }

    private boolean is(long result, Constant error) {
        return result == -system.value(error);
    }

    private int setInts(Constant level, Constant name, int... values) {
        MemorySegment value = Scratch.current().value;
        MemorySegment.copy(values, 0, value, JAVA_INT, 0, values.length);
        return SETSOCKOPT.call(
                descriptor,
                system.value(level),
                system.value(name),
                value.address(),
                (long) Integer.BYTES * values.length);
    }

    private int callWithAddress(CFunction function, SocketAddress address) {
        MemorySegment memory = Scratch.current().address;
        return function.call(descriptor, memory.address(), SocketAddresses.write(system, address, memory), 0);
    }
}
