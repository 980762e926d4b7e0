package io.reactor.channel.nio;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.readiness.NonBlockingSocket;
import io.reactor.channel.spi.FileSend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A JDK socket channel, listening or connected. */
final class NioSocket extends NioHandle implements NonBlockingSocket {
    // The JDK cannot ask what the peer has acknowledged, but this little fits any peer's first receive window.
    private static final int ALWAYS_DELIVERED_BYTES = 16 << 10;

    private long sentBytes;

    private NioSocket(SelectableChannel channel, ProtocolFamily family) throws IOException {
        super(channel, family);
    }

    static NioSocket open(SocketAddress address, boolean listener) throws IOException {
        ProtocolFamily family = familyOf(address);
        try {
            return new NioSocket(listener ? ServerSocketChannel.open(family) : SocketChannel.open(family), family);
        } catch (UnsupportedOperationException e) {
            throw new SocketException(e.getMessage(), e);
        }
    }

    @Override
    public void listen(SocketAddress local, int backlog) throws IOException {
        ((ServerSocketChannel) channel).bind(local, backlog);
    }

    @Override
    public @Nullable NonBlockingSocket accept() throws IOException {
        SocketChannel accepted = ((ServerSocketChannel) channel).accept();
        if (accepted == null) {
            return null;
        }
        var socket = new NioSocket(accepted, family);
        socket.remote = accepted.getRemoteAddress();
        return socket;
    }

    @Override
    public boolean connect(SocketAddress address) throws IOException {
        remote = address;
        return stream().connect(address);
    }

    @Override
    public boolean finishConnect() throws IOException {
        return stream().finishConnect();
    }

    @Override
    public int receive(MemorySegment into) throws IOException {
        try {
            return stream().read(into.asByteBuffer());
        } catch (IOException e) {
            throw asSocketException(e);
        }
    }

    @Override
    public long send(ContiguousBuffer[] buffers, int count) throws IOException {
        try {
            if (count == 1) {
                return counted(stream().write(buffers[0].readableSegment().asByteBuffer()));
            }
            var views = new ByteBuffer[count];
            for (int i = 0; i < count; i++) {
                views[i] = buffers[i].readableSegment().asByteBuffer();
            }
            return counted(stream().write(views));
        } catch (IOException e) {
            throw asSocketException(e);
        }
    }

    @Override
    public long sendFile(FileSend file) throws IOException {
        FileChannel source = opened(file);
        // An interrupt that a handler left behind would close both the file and the socket.
        Thread.interrupted();
        try {
            long sent = source.transferTo(file.position(), Math.min(file.remaining(), SEND_BYTES_PER_TURN), stream());
            if (sent == 0 && source.size() <= file.position()) {
                throw new UncheckedIOException(FileSend.shrank(file.path()));
            }
            return counted(sent);
        } catch (IOException e) {
            throw asSocketException(e);
        }
    }

    @Override
    public long unacknowledgedBytes() {
        return sentBytes <= ALWAYS_DELIVERED_BYTES || remote instanceof UnixDomainSocketAddress ? 0 : -1;
    }

    @Override
    public void shutdownOutput() throws IOException {
        stream().shutdownOutput();
    }

    private long counted(long sent) {
        sentBytes += sent;
        return sent;
    }

    private SocketChannel stream() {
        return (SocketChannel) channel;
    }

    private static FileChannel opened(FileSend file) {
        if (file.opened() instanceof FileChannel already) {
            return already;
        }
        try {
            FileChannel source = file.file().openChannel();
            file.setOpened(source);
            return source;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
