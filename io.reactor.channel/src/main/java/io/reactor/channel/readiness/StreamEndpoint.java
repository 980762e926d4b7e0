package io.reactor.channel.readiness;

import io.reactor.buffer.MemoryLimitException;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.spi.FileSend;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.net.SocketAddress;

/** A listener or a connection. A completion-based back end extends it with the operations that it does better. */
public class StreamEndpoint extends PolledEndpoint<NonBlockingSocket> {
    private static final int RECEIVES_PER_TURN = 4;
    private static final int ACCEPTS_PER_TURN = 64;

    private final ReceiveSizer sizer = new ReceiveSizer();
    private boolean listening;

    protected StreamEndpoint(NonBlockingSocket socket) {
        super(socket);
    }

    @Override
    public void listen(SocketAddress local, int backlog) throws IOException {
        socket.listen(local, backlog);
        listening = true;
    }

    @Override
    public long probe() {
        // The kernel announces room only once there is a lot of it, which a slow reader takes long to make.
        continueSending();
        return closed ? -1 : socket.unacknowledgedBytes();
    }

    @Override
    public void shutdownOutput() throws IOException {
        socket.shutdownOutput();
    }

    /** Told of each receive, before its bytes are handed over. */
    protected void noteReceived(int bytes) {}

    @Override
    boolean finishConnect() throws IOException {
        return socket.finishConnect();
    }

    @Override
    boolean sendOnce(SendQueue queue) throws IOException {
        FileSend file = queue.firstFile();
        long sent = file != null ? socket.sendFile(file) : socket.send(driver.gathered, queue.gather(driver.gathered));
        queue.advance(sent);
        return sent > 0;
    }

    @Override
    void receiveBatch() {
        if (listening) {
            acceptBatch();
            return;
        }
        int received = 0;
        try {
            for (int i = 0; i < RECEIVES_PER_TURN && wantsMore(); i++) {
                received = receiveOnce();
            }
        } catch (MemoryLimitException e) {
            postpone(e);
        } catch (IOException e) {
            endInput();
            results.receiveBatchEnded();
            results.receiveFailed(e);
            return;
        }
        results.receiveBatchEnded();
        if (received == NonBlockingSocket.END_OF_INPUT) {
            results.inputEnded();
        }
    }

    private boolean wantsMore() {
        // Making room may close this very socket.
        return readable && receiveWanted && results.hasRoomForInput() && receiveWanted;
    }

    private int receiveOnce() throws IOException {
        var buffer = (ContiguousBuffer) allocator.allocate(sizer.nextBytes());
        int room = buffer.writableBytes();
        int received = 0;
        try {
            received = socket.receive(buffer.writableSegment());
        } finally {
            if (received <= 0) {
                buffer.release();
            }
        }
        readable = received == room || (received > 0 && exceptional);
        if (received > 0) {
            sizer.record(received);
            noteReceived(received);
            buffer.advanceWriter(received);
            results.received(buffer);
        } else if (received == NonBlockingSocket.END_OF_INPUT) {
            endInput();
        }
        return received;
    }

    private void acceptBatch() {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN && wantsMore(); i++) {
                NonBlockingSocket accepted = socket.accept();
                readable = accepted != null && socket.mayHaveConnection();
                if (accepted != null) {
                    results.received(new StreamEndpoint(accepted));
                }
            }
        } catch (IOException e) {
            postpone(e);
        }
        results.receiveBatchEnded();
    }

    private void postpone(Throwable cause) {
        receiveWanted = false;
        results.receivePostponed(cause);
    }

    private void endInput() {
        inputOver = true;
        receiveWanted = false;
    }
}
