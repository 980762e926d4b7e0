package io.reactor.channel.nio;

import io.reactor.base.internal.Logs;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.spi.OptionValues;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the JDK's stream and datagram channels have in common. */
abstract class NioHandle implements PollableSocket {
    final SelectableChannel channel;
    final ProtocolFamily family;

    @Nullable
    SocketAddress remote;

    NioHandle(SelectableChannel channel, ProtocolFamily family) throws IOException {
        this.family = family;
        this.channel = channel;
        try {
            channel.configureBlocking(false);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static ProtocolFamily familyOf(SocketAddress address) {
        if (address instanceof InetSocketAddress inet) {
            return inet.getAddress() instanceof Inet6Address
                    ? StandardProtocolFamily.INET6
                    : StandardProtocolFamily.INET;
        }
        return StandardProtocolFamily.UNIX;
    }

    /** The JDK reports some broken connections as a bare IOException; all transports use SocketException. */
    static SocketException asSocketException(IOException e) {
        return e instanceof SocketException same ? same : new SocketException(e.getMessage(), e);
    }

    /** By name, which also finds the JDK's extended options without depending on their module. */
    @Override
    public final <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        if (family == StandardProtocolFamily.UNIX) {
            OptionValues.checkForUnixSocket(option);
        }
        for (SocketOption<?> supported : ((NetworkChannel) channel).supportedOptions()) {
            if (supported.name().equals(option.toString())) {
                set(
                        supported,
                        value instanceof Duration
                                ? OptionValues.asInt(option, value)
                                : value instanceof String ? OptionValues.asInterface(value) : value);
                return;
            }
        }
        throw new SocketException("NIO does not offer it for this socket");
    }

    @Override
    public final void bind(SocketAddress local) throws IOException {
        ((NetworkChannel) channel).bind(local);
    }

    @Override
    public final SocketAddress localAddress() throws IOException {
        return ((NetworkChannel) channel).getLocalAddress();
    }

    @Override
    public final @Nullable SocketAddress remoteAddress() {
        return remote;
    }

    @Override
    public final void close(boolean reset) {
        try (channel) {
            if (reset && channel instanceof SocketChannel stream && stream.isConnected()) {
                stream.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException e) {
            Logs.of(NioHandle.class).debug("Cannot close {} cleanly", channel, e);
        }
    }

    private <T> void set(SocketOption<T> option, Object value) throws IOException {
        try {
            ((NetworkChannel) channel).setOption(option, option.type().cast(value));
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new SocketException(e.getMessage(), e);
        }
    }
}
