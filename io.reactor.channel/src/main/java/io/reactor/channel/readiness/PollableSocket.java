package io.reactor.channel.readiness;

import io.reactor.channel.ChannelOption;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** What stream and datagram sockets have in common. No call waits. */
public interface PollableSocket {
    <T> void setOption(ChannelOption<T> option, T value) throws IOException;

    void bind(SocketAddress local) throws IOException;

    /** Returns whether it connected at once, as a datagram socket always does. */
    boolean connect(SocketAddress remote) throws IOException;

    SocketAddress localAddress() throws IOException;

    @Nullable
    SocketAddress remoteAddress();

    void close(boolean reset);
}
