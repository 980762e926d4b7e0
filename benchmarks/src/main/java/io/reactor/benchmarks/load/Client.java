package io.reactor.benchmarks.load;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import org.HdrHistogram.Histogram;

/** One peer in the load generator. */
public abstract class Client implements Closeable {
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;

    final int number;

    /** The client that decides when this one sends again. */
    Client leader = this;

    Client(int number) {
        this.number = number;
    }

    abstract long missingReplies();

    /** Issues as many requests as it may have in flight. */
    abstract void fillWindow(long nowNanos) throws IOException;

    /** Does what its socket is ready for, records each whole reply, and throws at any byte that is not the right one. */
    abstract void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException;

    /** Connects the socket and has its events sent to this client, or else closes it. */
    final SelectionKey connect(SocketChannel socket, SocketAddress server, Selector selector) throws IOException {
        try {
            if (server instanceof UnixDomainSocketAddress) {
                socket.connect(server);
            } else {
                socket.socket().connect(server, CONNECT_TIMEOUT_MILLIS);
            }
            return register(socket, selector);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Has a connected socket's events sent to this client. */
    final SelectionKey register(SocketChannel socket, Selector selector) throws IOException {
        if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
        return socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    /** Reads once, and throws at the end of the stream. */
    final int read(ReadableByteChannel socket, ByteBuffer room) throws IOException {
        int count = socket.read(room);
        if (count < 0) {
            throw new EOFException("The peer closed connection " + number);
        }
        return count;
    }

    /** Sends a request so small that an idle socket takes all of it. */
    final void sendWhole(WritableByteChannel socket, ByteBuffer request) throws IOException {
        socket.write(request.clear());
        if (request.hasRemaining()) {
            throw new IOException("Connection " + number + " did not take a whole request");
        }
    }

    /** Throws unless what was just read is the part of the reply at the offset. */
    final void checkPart(ByteBuffer scratch, ByteBuffer reply, int offset) throws IOException {
        int count = scratch.flip().remaining();
        if (count > reply.capacity() - offset || scratch.mismatch(reply.clear().slice(offset, count)) >= 0) {
            throw new IOException("Wrong reply on connection " + number + " after byte " + offset);
        }
    }
}
