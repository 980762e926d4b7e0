package io.reactor.natives.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.reactor.channel.ChannelOption;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.spi.OptionValues;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A non-blocking socket's descriptor, addresses and options. Its calls never sleep, so no signal interrupts them. */
public abstract class PosixHandle implements PollableSocket {
    protected final PosixSystem system;
    protected final CLibrary c;

    final Constant family;

    @Nullable
    SocketAddress local;

    @Nullable
    SocketAddress remote;

    private int descriptor;

    PosixHandle(PosixSystem system, int descriptor, Constant family) {
        this.system = system;
        this.c = system.library();
        this.descriptor = descriptor;
        this.family = family;
    }

    static int openDescriptor(PosixSystem system, SocketAddress address, Constant type) throws IOException {
        return system.library()
                .check(system.socket(system.value(SocketAddresses.familyOf(address)), system.value(type)));
    }

    public final int descriptor() {
        return descriptor;
    }

    /**
     * Returns whether a receive may leave room unused while more is waiting, with no edge to say so. On a Unix socket it
     * ends behind the bytes that a descriptor was passed with.
     */
    public final boolean mayStopReceivingEarly() {
        return family == Constant.AF_UNIX;
    }

    /** Writes the address as this socket takes it, and returns the length. */
    public final int encode(SocketAddress address, MemorySegment target) throws SocketException {
        return SocketAddresses.write(system, family, address, target);
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        if (family == Constant.AF_UNIX) {
            OptionValues.checkForUnixSocket(option);
        }
        Constant name = switch (option.toString()) {
            case "TCP_KEEPINTERVAL" -> Constant.TCP_KEEPINTVL;
            case "TCP_KEEPCOUNT" -> Constant.TCP_KEEPCNT;
            default -> Constant.valueOf(option.toString());
        };
        if (system.value(name) == PosixSystem.ABSENT) {
            throw new SocketException("this system does not have it");
        }
        Constant level = name.name().startsWith("TCP_") ? Constant.IPPROTO_TCP : Constant.SOL_SOCKET;
        c.check(setInts(level, name, OptionValues.asInt(option, value)));
    }

    @Override
    public final void bind(SocketAddress address) throws IOException {
        if (family == Constant.AF_INET6) {
            // As in the JDK, the IPv6 wildcard takes IPv4 too, whatever the system's default.
            c.check(setInts(Constant.IPPROTO_IPV6, Constant.IPV6_V6ONLY, 0));
        }
        c.check(callWithAddress(c.bind, address));
    }

    @Override
    public final boolean connect(SocketAddress address) throws IOException {
        remote = address;
        int result = callWithAddress(c.connect, address);
        if (family == Constant.AF_UNIX && is(result, Constant.EAGAIN)) {
            throw new SocketException("the listener's backlog is full");
        }
        return !is(result, Constant.EINPROGRESS) && !is(result, Constant.EINTR) && c.check(result) == 0;
    }

    @Override
    public final SocketAddress localAddress() throws IOException {
        if (local == null) {
            local = askAddress(c.getsockname);
        }
        return local;
    }

    @Override
    public final @Nullable SocketAddress remoteAddress() {
        return remote;
    }

    @Override
    public final void close(boolean reset) {
        if (reset) {
            setInts(Constant.SOL_SOCKET, Constant.SO_LINGER, 1, 0);
        }
        c.close(descriptor);
        // The number may be reused at once.
        descriptor = -1;
    }

    protected final boolean is(long result, Constant error) {
        return result == -system.value(error);
    }

    /** Returns the result of {@code setsockopt}. */
    protected final int setInts(int level, int name, int... values) {
        MemorySegment value = Scratch.current().address;
        MemorySegment.copy(values, 0, value, JAVA_INT, 0, values.length);
        return system.setOption(descriptor, level, name, value.asSlice(0, (long) Integer.BYTES * values.length));
    }

    final int setInts(Constant level, Constant name, int... values) {
        return setInts(system.value(level), system.value(name), values);
    }

    final SocketAddress askAddress(CFunction question) throws IOException {
        Scratch scratch = Scratch.current();
        c.check(question.call(descriptor, scratch.address.address(), scratch.lengthOf(Scratch.ADDRESS_BYTES), 0));
        return SocketAddresses.read(system, scratch.address, scratch.lastLength());
    }

    private int callWithAddress(CFunction function, SocketAddress address) throws SocketException {
        MemorySegment memory = Scratch.current().address;
        return function.call(descriptor, memory.address(), encode(address, memory), 0);
    }
}
