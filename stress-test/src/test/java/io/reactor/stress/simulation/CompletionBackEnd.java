package io.reactor.stress.simulation;

import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.util.List;

/** An endpoint whose results come late, as io_uring's do: input during a pause, and sends that read lent memory long after. */
final class CompletionBackEnd extends FakeSocket implements BackEnd, Driver, Endpoint {
    private final ContiguousBuffer[] lent = new ContiguousBuffer[4];
    private final boolean batches;
    private EndpointResults results;
    private BufferAllocator allocator;
    private SendQueue sending;
    private List<MemorySegment> lentBytes = List.of();
    private boolean firstAttemptDue;
    private boolean connecting;
    private boolean receiveWanted;
    private int receivesOnTheirWay;
    private boolean inputOver;
    private boolean closing;

    CompletionBackEnd(Script script, Wire wire) {
        super(script, wire);
        batches = script.oneIn(2);
    }

    @Override
    public Driver driver() {
        return this;
    }

    @Override
    public boolean hasEvents() {
        return closing || (!wire.closed && (connecting || canReceive() || canSend()));
    }

    @Override
    public Endpoint open(SocketAddress address, boolean listener) {
        wire.opened = true;
        return this;
    }

    @Override
    public void attach(Driver driver, EndpointResults listener, BufferAllocator memory) {
        results = listener;
        allocator = memory;
    }

    @Override
    public void connect(SocketAddress remote) {
        connecting = true;
    }

    @Override
    public void receive(boolean wanted) {
        receivesOnTheirWay = receiveWanted && !wanted ? script.below(4) : receivesOnTheirWay;
        receiveWanted = wanted;
    }

    @Override
    public void send(SendQueue queue) {
        begin(queue);
        if (wire.hasRoom() && script.oneIn(2)) {
            completeSend();
        }
    }

    @Override
    public boolean sendInBatch(SendQueue queue) {
        if (batches) {
            begin(queue);
            firstAttemptDue = true;
        }
        return batches;
    }

    @Override
    public long probe() {
        return wire.unacknowledgedBytes();
    }

    @Override
    public void close(boolean reset) {
        wire.close(reset);
        closing = results != null;
    }

    @Override
    public void dispatch() {
        if (script.mishap(3) || !hasEvents()) {
            return;
        }
        if (closing) {
            checkLentMemory();
            closing = false;
            results.closed();
        } else if (connecting) {
            connecting = false;
            if (wire.broken) {
                results.failed(new ConnectException("refused"));
            } else {
                results.connected();
            }
        } else if (canSend() && (!canReceive() || script.oneIn(2))) {
            completeSend();
        } else {
            completeReceives();
        }
    }

    @Override
    public boolean hasResults() {
        return false;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}

    @Override
    public Endpoint openDatagram(SocketAddress address) {
        throw new UnsupportedOperationException();
    }

    private boolean canReceive() {
        return (receiveWanted || receivesOnTheirWay > 0) && !inputOver && !wire.closed && wire.isReadable();
    }

    private boolean canSend() {
        return sending != null && (firstAttemptDue || wire.hasRoom());
    }

    private void begin(SendQueue queue) {
        script.check(sending == null && !wire.closed, "one send at a time, on an open socket");
        sending = queue;
        lend();
    }

    private void lend() {
        lentBytes = segmentsOf(lent, sending.gather(lent));
    }

    private void checkLentMemory() {
        for (int i = 0; i < lentBytes.size(); i++) {
            script.check(!lent[i].isReleased(), "memory stays lent until the kernel answers");
        }
    }

    private void completeSend() {
        checkLentMemory();
        firstAttemptDue = false;
        SendQueue queue = sending;
        List<MemorySegment> bytes = lentBytes;
        lentBytes = List.of();
        try {
            queue.advance(wire.send(bytes));
        } catch (IOException e) {
            sending = null;
            results.sendFailed(e);
            return;
        }
        if (queue.isEmpty()) {
            sending = null;
        } else {
            lend();
        }
        results.sent();
    }

    private void completeReceives() {
        if (receiveWanted && script.mishap(30)) {
            receiveWanted = false;
            results.receivePostponed(new IOException(Simulation.NO_MEMORY));
            return;
        }
        IOException failure = null;
        for (int left = 1 + script.below(4); left > 0 && canReceive(); left--) {
            receivesOnTheirWay = Math.max(receivesOnTheirWay - 1, 0);
            try {
                receiveOnce();
            } catch (IOException e) {
                inputOver = true;
                failure = e;
            }
        }
        results.receiveBatchEnded();
        if (failure != null) {
            results.receiveFailed(failure);
        } else if (inputOver) {
            results.inputEnded();
        }
    }

    private void receiveOnce() throws IOException {
        var buffer = (ContiguousBuffer) allocator.allocate(script.size());
        int count = 0;
        try {
            count = wire.receive(buffer.writableSegment());
        } finally {
            if (count <= 0) {
                buffer.release();
            }
        }
        inputOver = count < 0;
        if (count > 0) {
            buffer.advanceWriter(count);
            results.received(buffer);
        }
    }
}
