package io.reactor.natives.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.readiness.NonBlockingSocket;
import io.reactor.channel.spi.FileSend;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A stream socket. */
public final class PosixSocket extends PosixHandle implements NonBlockingSocket {
    private boolean noDelay;

    private PosixSocket(PosixSystem system, int descriptor, Constant family) {
        super(system, descriptor, family);
    }

    static PosixSocket open(PosixSystem system, SocketAddress address) throws IOException {
        return new PosixSocket(
                system, openDescriptor(system, address, Constant.SOCK_STREAM), SocketAddresses.familyOf(address));
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        if (option != ChannelOption.TCP_NODELAY) {
            super.setOption(option, value);
        } else if (!value.equals(noDelay) || family == Constant.AF_UNIX) {
            super.setOption(option, value);
            noDelay = (Boolean) value;
        }
    }

    @Override
    public void listen(SocketAddress address, int backlog) throws IOException {
        if (family != Constant.AF_UNIX) {
            // Connections inherit it, which saves each a call.
            setOption(ChannelOption.TCP_NODELAY, true);
        }
        bind(address);
        c.check(c.listen.call(descriptor(), backlog, 0, 0));
    }

    @Override
    public @Nullable NonBlockingSocket accept() throws IOException {
        Scratch scratch = Scratch.current();
        int result;
        do {
            result = system.accept(descriptor(), scratch.address.address(), scratch.lengthOf(Scratch.ADDRESS_BYTES));
        } while (result < 0 && system.isLostConnection(-result));
        if (is(result, Constant.EAGAIN)) {
            return null;
        }
        PosixSocket accepted = child(c.check(result));
        // macOS gives no address for a connection that was reset while it waited.
        if (scratch.lastLength() > 0) {
            accepted.remote = SocketAddresses.read(system, scratch.address, scratch.lastLength());
        }
        return accepted;
    }

    @Override
    public boolean mayHaveConnection() {
        return system.mayHaveConnection(descriptor());
    }

    /**
     * Takes over a connection of this listener that was accepted by other means.
     *
     * @param peerOption the socket option that gives the peer's address even after a reset, as getpeername does not
     */
    public PosixSocket accepted(int descriptor, int peerOption) {
        PosixSocket accepted = child(descriptor);
        try {
            accepted.remote = family == Constant.AF_UNIX
                    ? accepted.askAddress(c.getpeername)
                    : accepted.internetAddressOption(peerOption);
        } catch (IOException alreadyBroken) {
            // The first receive reports it.
        }
        return accepted;
    }

    @Override
    public boolean finishConnect() throws IOException {
        Scratch scratch = Scratch.current();
        c.check(c.getsockopt.call(
                descriptor(),
                system.value(Constant.SOL_SOCKET),
                system.value(Constant.SO_ERROR),
                scratch.value.address(),
                scratch.lengthOf(Integer.BYTES)));
        return c.check(-scratch.value.get(JAVA_INT, 0)) == 0;
    }

    @Override
    public int receive(MemorySegment into) throws IOException {
        long result = system.receive(descriptor(), into);
        return result == 0 ? END_OF_INPUT : transferred(result);
    }

    @Override
    public long send(ContiguousBuffer[] buffers, int count) throws IOException {
        if (count == 1) {
            ContiguousBuffer only = buffers[0];
            return transferred(system.send(descriptor(), only.readerAddress(), only.readableBytes()));
        }
        MemorySegment iovecs = Scratch.current().iovecs;
        for (int i = 0; i < count; i++) {
            iovecs.setAtIndex(JAVA_LONG, 2L * i, buffers[i].readerAddress());
            iovecs.setAtIndex(JAVA_LONG, 2L * i + 1, buffers[i].readableBytes());
        }
        return transferred(system.sendGathered(descriptor(), iovecs.address(), count));
    }

    @Override
    public long sendFile(FileSend file) throws IOException {
        OpenFile source = file.opened() instanceof OpenFile already ? already : open(file);
        int length = (int) Math.min(file.remaining(), SEND_BYTES_PER_TURN);
        long result;
        do {
            result = system.sendFile(descriptor(), source.descriptor(), file.position(), length);
        } while (is(result, Constant.EINTR));
        if (result == 0) {
            throw new UncheckedIOException(FileSend.shrank(file.path()));
        }
        return transferred(result);
    }

    @Override
    public long unacknowledgedBytes() {
        // What a Unix socket has sent is with its peer at once.
        return family == Constant.AF_UNIX ? 0 : Math.max(system.unacknowledgedBytes(descriptor()), -1);
    }

    @Override
    public void shutdownOutput() throws IOException {
        int result = c.shutdown.call(descriptor(), system.value(Constant.SHUT_WR), 0, 0);
        // After a reset there is no output left to end, and the next receive tells why.
        if (!is(result, Constant.ENOTCONN)) {
            c.check(result);
        }
    }

    private SocketAddress internetAddressOption(int name) throws IOException {
        Scratch scratch = Scratch.current();
        // Linux refuses more room than the address takes.
        int length = family == Constant.AF_INET6 ? SocketAddresses.V6_BYTES : SocketAddresses.V4_BYTES;
        int level = system.value(Constant.SOL_SOCKET);
        c.check(c.getsockopt.call(descriptor(), level, name, scratch.address.address(), scratch.lengthOf(length)));
        return SocketAddresses.read(system, scratch.address, length);
    }

    private PosixSocket child(int descriptor) {
        var child = new PosixSocket(system, descriptor, family);
        child.noDelay = noDelay;
        // Unless the listener has a wildcard, its connections have its address, which saves asking.
        if (!(local instanceof InetSocketAddress bound && bound.getAddress().isAnyLocalAddress())) {
            child.local = local;
        }
        return child;
    }

    private OpenFile open(FileSend file) {
        try {
            OpenFile opened = OpenFile.open(system, file.file());
            file.setOpened(opened);
            return opened;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int transferred(long result) throws SocketException {
        return result < 0 && is(result, Constant.EAGAIN) ? 0 : c.check(result);
    }
}
