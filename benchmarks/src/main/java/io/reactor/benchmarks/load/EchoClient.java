package io.reactor.benchmarks.load;

import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.HdrHistogram.Histogram;

/** One connection of an {@link EchoLoad}. Its cost is for each read and write, not for each message. */
final class EchoClient extends Client {
    private final EchoLoad load;
    private final SelectionKey key;
    private final ByteChannel socket;
    private final ByteBuffer stream;

    // A ring of the batches in flight: the count of requests at the end of each, and when it was issued.
    private final long[] batchEnds;
    private final long[] batchNanos;
    private int oldestBatch;
    private int batches;

    private long requests;
    private long replies;
    private long sentBytes;
    private long receivedBytes;

    EchoClient(int number, EchoLoad load, SocketAddress server, Selector selector, boolean tls) throws IOException {
        super(number);
        this.load = load;
        SocketChannel plain = server instanceof UnixDomainSocketAddress
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
        key = connect(plain, server, selector);
        socket = tls ? TlsSocket.established(plain) : plain;
        stream = load.stream(number);
        batchEnds = new long[load.inFlight()];
        batchNanos = new long[load.inFlight()];
    }

    @Override
    long missingReplies() {
        return requests - replies;
    }

    @Override
    void fillWindow(long nowNanos) throws IOException {
        if (missingReplies() < load.inFlight()) {
            requests = replies + load.inFlight();
            int slot = (oldestBatch + batches++) % batchEnds.length;
            batchEnds[slot] = requests;
            batchNanos[slot] = nowNanos;
            send();
        }
    }

    @Override
    void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
        if (key.isWritable()) {
            send();
        }
        if (key.isReadable()) {
            receive(scratch);
            recordReplies(System.nanoTime(), latencyNanos);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send() throws IOException {
        long requestedBytes = requests * load.messageBytes();
        sentBytes += socket.write(streamAt(sentBytes, (int) (requestedBytes - sentBytes)));
        key.interestOps(SelectionKey.OP_READ | (sentBytes < requestedBytes ? SelectionKey.OP_WRITE : 0));
    }

    /** Reads once, and throws unless every byte is the one that was sent at that place on this connection. */
    private void receive(ByteBuffer scratch) throws IOException {
        int count = read(socket, scratch.clear());
        if (receivedBytes + count > sentBytes) {
            throw new IOException("Connection " + number + " got more bytes than it sent");
        }
        int mismatch = scratch.flip().mismatch(streamAt(receivedBytes, count));
        if (mismatch >= 0) {
            throw new IOException("Wrong reply on connection " + number + " at byte " + (receivedBytes + mismatch));
        }
        receivedBytes += count;
    }

    /** Records the latency of each reply that has become whole. */
    private void recordReplies(long nowNanos, Histogram latencyNanos) {
        long whole = receivedBytes / load.messageBytes();
        while (replies < whole) {
            long end = Math.min(whole, batchEnds[oldestBatch]);
            latencyNanos.recordValueWithCount(nowNanos - batchNanos[oldestBatch], end - replies);
            replies = end;
            if (end == batchEnds[oldestBatch]) {
                oldestBatch = (oldestBatch + 1) % batchEnds.length;
                batches--;
            }
        }
    }

    private ByteBuffer streamAt(long offset, int length) {
        int start = (int) (offset % load.periodBytes());
        return stream.limit(start + length).position(start);
    }
}
