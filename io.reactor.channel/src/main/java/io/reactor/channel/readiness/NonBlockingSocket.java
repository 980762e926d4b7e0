package io.reactor.channel.readiness;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.spi.FileSend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A stream socket. */
public interface NonBlockingSocket extends PollableSocket {
    int END_OF_INPUT = -1;

    /**
     * After this much, other sockets get their turn, since a file may have to wait for the disk. It is faster too: what is
     * queued far ahead of a paced connection leaves on kernel timers, at up to twice the cost.
     */
    int SEND_BYTES_PER_TURN = 128 << 10;

    void listen(SocketAddress local, int backlog) throws IOException;

    /** Returns null if no connection is waiting. */
    @Nullable
    NonBlockingSocket accept() throws IOException;

    /** Returns false only if no connection is waiting, where asking costs less than an {@link #accept} that fails. */
    default boolean mayHaveConnection() {
        return true;
    }

    /** Called when a connecting socket is writable. Returns whether it has connected. */
    boolean finishConnect() throws IOException;

    /** Returns the bytes received, zero if there are none yet, or {@link #END_OF_INPUT}. */
    int receive(MemorySegment into) throws IOException;

    /** Returns the bytes sent, zero if there is no room. The buffers' indices do not move. */
    long send(ContiguousBuffer[] buffers, int count) throws IOException;

    /**
     * As {@link #send}, from a file.
     *
     * @throws UncheckedIOException if the fault is the file's rather than the connection's
     */
    long sendFile(FileSend file) throws IOException;

    /** Returns the bytes sent but not yet acknowledged, or -1 if that is unknown. */
    long unacknowledgedBytes();

    void shutdownOutput() throws IOException;
}
