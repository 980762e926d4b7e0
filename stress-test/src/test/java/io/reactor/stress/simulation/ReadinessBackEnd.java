package io.reactor.stress.simulation;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.readiness.NonBlockingDatagrams;
import io.reactor.channel.readiness.NonBlockingSocket;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.readiness.Poller;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.channel.readiness.SocketSource;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.FileSend;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.SocketAddress;

/** A poller of edges or of levels, and its socket, under the real readiness adapter. */
final class ReadinessBackEnd implements BackEnd, SocketSource, Poller, Poller.Registration {
    private final Script script;
    private final Wire wire;
    private final boolean edges;
    private final ReadinessDriver driver = new ReadinessDriver(this, this);
    private Watcher watcher;
    private int interest;
    private int changes;

    ReadinessBackEnd(Script script, Wire wire, boolean edges) {
        this.script = script;
        this.wire = wire;
        this.edges = edges;
        wire.onReadable = () -> changes |= READABLE;
        wire.onWritable = () -> changes |= WRITABLE;
    }

    @Override
    public Driver driver() {
        return driver;
    }

    @Override
    public boolean hasEvents() {
        return watcher != null && (state() & (edges ? changes : interest)) != 0;
    }

    @Override
    public NonBlockingSocket openStream(SocketAddress address, boolean listener) {
        wire.opened = true;
        return new Socket();
    }

    @Override
    public NonBlockingDatagrams openDatagram(SocketAddress address) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Registration register(PollableSocket socket, Watcher registered) {
        watcher = registered;
        changes = READABLE | WRITABLE;
        return this;
    }

    @Override
    public void interest(int flags) {
        interest = flags;
    }

    @Override
    public void cancel() {
        watcher = null;
    }

    @Override
    public void dispatch() {
        if (hasEvents() && !script.mishap(4)) {
            int flags = edges ? state() : state() & interest;
            changes = 0;
            watcher.ready(flags | ((flags & READABLE) != 0 && wire.hasEndAhead() ? EXCEPTIONAL : 0));
        } else if (watcher != null && script.mishap(20)) {
            // A poller may cry wolf.
            watcher.ready(READABLE | WRITABLE);
        }
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}

    private int state() {
        return (wire.isReadable() ? READABLE : 0) | (wire.hasRoom() ? WRITABLE : 0);
    }

    private final class Socket extends FakeSocket implements NonBlockingSocket {
        Socket() {
            super(ReadinessBackEnd.this.script, ReadinessBackEnd.this.wire);
        }

        @Override
        public boolean connect(SocketAddress remote) {
            return script.oneIn(4);
        }

        @Override
        public boolean finishConnect() throws IOException {
            if (wire.broken) {
                throw new ConnectException("refused");
            }
            return true;
        }

        @Override
        public int receive(MemorySegment into) throws IOException {
            // Under edges, a short read means that nothing is left.
            boolean cut = !edges && script.mishap(3);
            return wire.receive(cut ? into.asSlice(0, Math.min(script.size(), into.byteSize())) : into);
        }

        @Override
        public long send(ContiguousBuffer[] buffers, int count) throws IOException {
            return wire.send(segmentsOf(buffers, count));
        }

        @Override
        public long unacknowledgedBytes() {
            return edges ? wire.unacknowledgedBytes() : -1;
        }

        @Override
        public void close(boolean reset) {
            wire.close(reset);
        }

        @Override
        public NonBlockingSocket accept() {
            throw new UnsupportedOperationException();
        }

        @Override
        public long sendFile(FileSend file) {
            throw new UnsupportedOperationException();
        }
    }
}
