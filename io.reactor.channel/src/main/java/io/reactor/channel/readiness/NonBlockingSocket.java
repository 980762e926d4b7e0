package io.reactor.channel.readiness;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A stream socket whose calls never wait. */
public interface NonBlockingSocket {
    int END_OF_INPUT = -1;

    <T> void setOption(ChannelOption<T> option, T value) throws IOException;

    void bind(SocketAddress local) throws IOException;

    void listen(SocketAddress local, int backlog) throws IOException;

    /** Returns null if no connection is waiting. */
    @Nullable
    NonBlockingSocket accept() throws IOException;

    /** Returns whether it connected at once. */
    boolean connect(SocketAddress remote) throws IOException;

    /** Called when a connecting socket is writable. Returns whether it has connected. */
    boolean finishConnect() throws IOException;

    SocketAddress localAddress() throws IOException;

    @Nullable
    SocketAddress remoteAddress();

    /** Returns the bytes received, zero if there are none yet, or {@link #END_OF_INPUT}. */
    int receive(MemorySegment into) throws IOException;

    /** Returns the bytes sent, zero if there is no room. The buffers' indices do not move. */
    long send(ContiguousBuffer[] buffers, int count) throws IOException;

    /** Returns the bytes sent but not yet acknowledged, or -1 if that is unknown. */
    long unacknowledgedBytes();

    void shutdownOutput() throws IOException;

    void close(boolean reset);
}
