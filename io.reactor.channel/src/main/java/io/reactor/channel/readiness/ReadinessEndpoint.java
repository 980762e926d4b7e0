package io.reactor.channel.readiness;

import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.ReceiveSizer;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** One socket's operations. It remembers readiness until a call uses it up, which suits edges and levels alike. */
final class ReadinessEndpoint implements Endpoint, Poller.Watcher {
    private static final int RECEIVES_PER_TURN = 4;
    private static final int ACCEPTS_PER_TURN = 64;
    private static final int SENDS_PER_TURN = 16;

    private final NonBlockingSocket socket;
    private final ReceiveSizer sizer = new ReceiveSizer();

    @SuppressWarnings("NullAway.Init") // Set by attach, which comes before any operation that needs it.
    private ReadinessDriver driver;

    @SuppressWarnings("NullAway.Init")
    private EndpointResults results;

    @SuppressWarnings("NullAway.Init")
    private BufferAllocator allocator;

    private Poller.@Nullable Registration registration;
    private @Nullable SendQueue sending;
    private int interest;
    private boolean attached;
    private boolean listening;
    private boolean connecting;
    private boolean receiveWanted;
    private boolean readable;
    private boolean exceptional;
    private boolean inputOver;
    private boolean sendBlocked;
    private boolean revisitDue;
    private boolean closed;
    private boolean descriptorReleased;

    ReadinessEndpoint(NonBlockingSocket socket) {
        this.socket = socket;
    }

    @Override
    public void attach(Driver driver, EndpointResults results, BufferAllocator allocator) {
        this.driver = (ReadinessDriver) driver;
        this.results = results;
        this.allocator = allocator;
        attached = true;
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        socket.setOption(option, value);
    }

    @Override
    public void bind(SocketAddress local) throws IOException {
        socket.bind(local);
    }

    @Override
    public void listen(SocketAddress local, int backlog) throws IOException {
        socket.listen(local, backlog);
        listening = true;
    }

    @Override
    public void connect(SocketAddress remote) throws IOException {
        if (socket.connect(remote)) {
            results.connected();
        } else {
            connecting = true;
            updateInterest();
        }
    }

    @Override
    public SocketAddress localAddress() throws IOException {
        return socket.localAddress();
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return socket.remoteAddress();
    }

    @Override
    public void receive(boolean wanted) {
        receiveWanted = wanted && !inputOver;
        // Most pauses end before the next event, so interest is dropped only when one arrives.
        if (receiveWanted) {
            updateInterest();
            if (readable) {
                revisitNextTurn();
            }
        }
    }

    @Override
    public void send(SendQueue queue) {
        sending = queue;
        continueSending();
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

    @Override
    public void close(boolean reset) {
        closed = true;
        receiveWanted = false;
        sending = null;
        if (registration != null) {
            registration.cancel();
        }
        socket.close(reset);
        if (attached) {
            revisitNextTurn();
        }
    }

    @Override
    public void ready(int flags) {
        readable |= (flags & Poller.READABLE) != 0;
        exceptional |= (flags & Poller.EXCEPTIONAL) != 0;
        boolean writable = (flags & Poller.WRITABLE) != 0;
        try {
            if (writable && connecting && socket.finishConnect()) {
                connecting = false;
                // To NIO, waiting to connect and waiting to send differ, so the first must end before the second
                // begins.
                updateInterest();
                results.connected();
            } else if (writable && sendBlocked) {
                continueSending();
            }
            if (readable && receiveWanted) {
                if (listening) {
                    acceptBatch();
                } else {
                    receiveBatch();
                }
            }
            updateInterest();
        } catch (Throwable e) {
            results.failed(e);
        }
    }

    void noteWait() {
        descriptorReleased = closed;
    }

    void revisit() {
        revisitDue = false;
        if (descriptorReleased) {
            results.closed();
        } else if (closed) {
            revisitNextTurn();
        } else {
            if (!sendBlocked) {
                continueSending();
            }
            ready(0);
        }
    }

    private void receiveBatch() {
        int received = 0;
        try {
            for (int i = 0; i < RECEIVES_PER_TURN && readable && receiveWanted; i++) {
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
        endBatch();
        if (received == NonBlockingSocket.END_OF_INPUT) {
            results.inputEnded();
        }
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
            buffer.advanceWriter(received);
            results.received(buffer);
        } else if (received == NonBlockingSocket.END_OF_INPUT) {
            endInput();
        }
        return received;
    }

    private void acceptBatch() {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN && readable && receiveWanted; i++) {
                NonBlockingSocket accepted = socket.accept();
                readable = accepted != null;
                if (accepted != null) {
                    results.received(new ReadinessEndpoint(accepted));
                }
            }
        } catch (IOException e) {
            postpone(e);
        }
        endBatch();
    }

    private void endBatch() {
        results.receiveBatchEnded();
        if (readable && receiveWanted) {
            revisitNextTurn();
        }
    }

    private void postpone(Throwable cause) {
        receiveWanted = false;
        results.receivePostponed(cause);
    }

    private void endInput() {
        inputOver = true;
        receiveWanted = false;
    }

    private void continueSending() {
        SendQueue queue = sending;
        if (queue == null) {
            return;
        }
        boolean moved;
        try {
            moved = sendFrom(queue);
        } catch (IOException e) {
            sending = null;
            sendBlocked = false;
            results.sendFailed(e);
            return;
        } catch (RuntimeException e) {
            results.failed(e);
            return;
        }
        if (queue.isEmpty()) {
            sending = null;
        } else if (sendBlocked) {
            updateInterest();
        } else {
            revisitNextTurn();
        }
        if (moved) {
            results.sent();
        }
    }

    private boolean sendFrom(SendQueue queue) throws IOException {
        boolean moved = false;
        sendBlocked = false;
        for (int i = 0; i < SENDS_PER_TURN && !sendBlocked && !queue.isEmpty(); i++) {
            long sent = socket.send(driver.gathered, queue.gather(driver.gathered));
            queue.advance(sent);
            sendBlocked = sent == 0;
            moved |= sent > 0;
        }
        return moved;
    }

    private void updateInterest() {
        int wanted = (receiveWanted ? Poller.READABLE : 0) | (connecting || sendBlocked ? Poller.WRITABLE : 0);
        if (wanted == interest || closed) {
            return;
        }
        interest = wanted;
        try {
            if (registration == null) {
                registration = driver.poller.register(socket, this);
            }
            registration.interest(wanted);
        } catch (IOException e) {
            results.failed(e);
        }
    }

    private void revisitNextTurn() {
        if (!revisitDue) {
            revisitDue = true;
            driver.revisitNextTurn(this);
        }
    }
}
