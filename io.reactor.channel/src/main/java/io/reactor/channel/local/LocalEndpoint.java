package io.reactor.channel.local;

import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A listener or one end of a connection inside the JVM. The other end signals it with a task on its loop. */
public final class LocalEndpoint implements Endpoint {
    private static final Map<SocketAddress, LocalEndpoint> LISTENERS = new ConcurrentHashMap<>();
    private static final AtomicLong CLIENTS = new AtomicLong();

    private final Pipe incoming = new Pipe();
    private final AtomicBoolean signalled = new AtomicBoolean();
    private final Runnable work = this::work;
    private volatile @Nullable SerialExecutor loop;

    @SuppressWarnings("NullAway.Init") // Set by attach, which comes before any operation that needs it.
    private EndpointResults results;

    private @Nullable SocketAddress local;
    private @Nullable LocalEndpoint peer;
    private @Nullable SendQueue sending;
    private ArrayDeque<Object> spare = new ArrayDeque<>(0);
    private int backlog;
    private boolean receiveWanted;
    private boolean inputOver;
    private boolean closed;

    public LocalEndpoint() {}

    @Override
    public void attach(Driver driver, EndpointResults results, BufferAllocator allocator) {
        this.results = results;
        loop = SerialExecutor.current();
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        throw new SocketException("a local channel has no socket");
    }

    @Override
    public void bind(SocketAddress address) {
        local = address;
    }

    @Override
    public void listen(SocketAddress address, int backlog) throws IOException {
        local = address;
        this.backlog = backlog;
        if (LISTENERS.putIfAbsent(address, this) != null) {
            throw new BindException("Address already in use");
        }
    }

    @Override
    public void connect(SocketAddress remote) throws IOException {
        local = local != null ? local : LocalAddress.of("client-" + CLIENTS.incrementAndGet());
        var accepted = new LocalEndpoint();
        accepted.local = remote;
        accepted.peer = this;
        LocalEndpoint listener = LISTENERS.get(remote);
        if (listener == null || !listener.incoming.offer(accepted, listener.backlog)) {
            throw new ConnectException("Connection refused");
        }
        peer = accepted;
        listener.signal();
        results.connected();
    }

    @Override
    public SocketAddress localAddress() {
        return Objects.requireNonNull(local);
    }

    @Override
    public @Nullable SocketAddress remoteAddress() {
        return peer == null ? null : peer.local;
    }

    @Override
    public void receive(boolean wanted) {
        boolean resumed = wanted && !receiveWanted;
        receiveWanted = wanted;
        if (resumed) {
            signal();
        }
    }

    @Override
    public void send(SendQueue queue) {
        LocalEndpoint other = Objects.requireNonNull(peer);
        long before = queue.sentTotal();
        boolean peerOpen = other.incoming.fillFrom(queue);
        sending = peerOpen && !queue.isEmpty() ? queue : null;
        if (!peerOpen) {
            results.sendFailed(new SocketException("Broken pipe"));
        } else if (queue.sentTotal() != before) {
            other.signal();
            results.sent();
        }
    }

    /** What is in the pipe outlives this end, so it counts as delivered. */
    @Override
    public long probe() {
        return 0;
    }

    @Override
    public void shutdownOutput() {
        endOutput(Pipe.End.ORDERLY);
    }

    @Override
    public void close(boolean reset) {
        closed = true;
        sending = null;
        if (local != null) {
            LISTENERS.remove(local, this);
        }
        for (Object unread : incoming.abandon()) {
            if (backlog > 0) {
                ((LocalEndpoint) unread).close(true);
            } else {
                Ownership.discard(unread);
            }
        }
        endOutput(reset ? Pipe.End.RESET : Pipe.End.ORDERLY);
        SerialExecutor own = loop;
        if (own != null && !own.offer(results::closed)) {
            results.closed();
        }
    }

    private void endOutput(Pipe.End how) {
        if (peer != null) {
            peer.incoming.end(how);
            peer.signal();
        }
    }

    private void signal() {
        SerialExecutor own = loop;
        if (own != null && !signalled.getAndSet(true)) {
            own.offer(work);
        }
    }

    private void work() {
        signalled.set(false);
        try {
            if (sending != null) {
                send(sending);
            }
            if (receiveWanted && !inputOver && !closed) {
                deliver(incoming.take(spare));
            }
        } catch (Throwable e) {
            results.failed(e);
        }
    }

    private void deliver(Pipe.Batch batch) {
        if (batch.writerWaiting()) {
            Objects.requireNonNull(peer).signal();
        }
        spare = batch.messages();
        for (Object message; (message = spare.pollFirst()) != null; ) {
            results.received(message);
        }
        results.receiveBatchEnded();
        inputOver = batch.end() != Pipe.End.NOT_YET;
        if (inputOver && !closed) {
            if (batch.end() == Pipe.End.RESET) {
                results.receiveFailed(new SocketException("Connection reset by peer"));
            } else {
                results.inputEnded();
            }
        }
    }
}
