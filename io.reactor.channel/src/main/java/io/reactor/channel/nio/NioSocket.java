package io.reactor.channel.nio;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.readiness.NonBlockingSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JDK socket channel, listening or connected. */
final class NioSocket implements NonBlockingSocket {
    private static final Logger LOG = LoggerFactory.getLogger(NioSocket.class);

    // The JDK cannot ask what the peer has acknowledged, but this little fits any peer's first receive window.
    private static final int ALWAYS_DELIVERED_BYTES = 16 << 10;

    private final SelectableChannel channel;
    private @Nullable SocketAddress remote;
    private long sentBytes;

    private NioSocket(SelectableChannel channel) throws IOException {
        this.channel = channel;
        try {
            channel.configureBlocking(false);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static NioSocket open(SocketAddress address, boolean listener) throws IOException {
        ProtocolFamily family = ((InetSocketAddress) address).getAddress() instanceof Inet6Address
                ? StandardProtocolFamily.INET6
                : StandardProtocolFamily.INET;
        try {
            return new NioSocket(listener ? ServerSocketChannel.open(family) : SocketChannel.open(family));
        } catch (UnsupportedOperationException e) {
            throw new SocketException(e.getMessage(), e);
        }
    }

    SelectableChannel channel() {
        return channel;
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        var network = (NetworkChannel) channel;
        switch (option.toString()) {
            case "TCP_NODELAY" -> network.setOption(StandardSocketOptions.TCP_NODELAY, (Boolean) value);
            case "SO_KEEPALIVE" -> network.setOption(StandardSocketOptions.SO_KEEPALIVE, (Boolean) value);
            case "SO_REUSEADDR" -> network.setOption(StandardSocketOptions.SO_REUSEADDR, (Boolean) value);
            case "SO_SNDBUF" -> network.setOption(StandardSocketOptions.SO_SNDBUF, (Integer) value);
            case "SO_RCVBUF" -> network.setOption(StandardSocketOptions.SO_RCVBUF, (Integer) value);
            default -> throw new SocketException("NIO cannot set " + option);
        }
    }

    @Override
    public void bind(SocketAddress local) throws IOException {
        stream().bind(local);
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
        var socket = new NioSocket(accepted);
        socket.remote = accepted.getRemoteAddress();
        return socket;
    }

    @Override
    public boolean connect(SocketAddress remote) throws IOException {
        this.remote = remote;
        return stream().connect(remote);
    }

    @Override
    public boolean finishConnect() throws IOException {
        return stream().finishConnect();
    }

    @Override
    public SocketAddress localAddress() throws IOException {
        return ((NetworkChannel) channel).getLocalAddress();
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return remote;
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
        var views = new ByteBuffer[count];
        for (int i = 0; i < count; i++) {
            views[i] = buffers[i].readableSegment().asByteBuffer();
        }
        try {
            long sent = count == 1 ? stream().write(views[0]) : stream().write(views);
            sentBytes += sent;
            return sent;
        } catch (IOException e) {
            throw asSocketException(e);
        }
    }

    @Override
    public long unacknowledgedBytes() {
        return sentBytes <= ALWAYS_DELIVERED_BYTES ? 0 : -1;
    }

    @Override
    public void shutdownOutput() throws IOException {
        stream().shutdownOutput();
    }

    @Override
    public void close(boolean reset) {
        try (channel) {
            if (reset && channel instanceof SocketChannel stream && stream.isConnected()) {
                stream.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException e) {
            LOG.debug("Cannot close {} cleanly", channel, e);
        }
    }

    private SocketChannel stream() {
        return (SocketChannel) channel;
    }

    /** The JDK reports some broken connections as a bare IOException; all transports use SocketException. */
    private static SocketException asSocketException(IOException e) {
        return e instanceof SocketException same ? same : new SocketException(e.getMessage(), e);
    }
}
