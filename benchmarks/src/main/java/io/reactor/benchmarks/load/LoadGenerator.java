package io.reactor.benchmarks.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** The peer of a process under test, on plain JDK NIO, so that it favours neither library. It runs on the caller's thread. */
public final class LoadGenerator implements AutoCloseable {
    private static final int POLL_MILLIS = 10;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Load load;
    private final Selector selector = Selector.open();
    private final List<Client> clients = new ArrayList<>();
    private final ByteBuffer scratch;
    private final Consumer<SelectionKey> onReady = this::serve;
    private Histogram latencyNanos = new Histogram(3);
    private boolean issuing;

    public LoadGenerator(Load load) throws IOException {
        this.load = load;
        scratch = ByteBuffer.allocateDirect(load.readBytes());
    }

    /** Aims all clients at a port on loopback. */
    void connect(int port) throws IOException {
        connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), load.clients());
    }

    public void connect(SocketAddress address, int count) throws IOException {
        for (int number = 0; number < count; number++) {
            clients.add(load.open(number, address, selector));
        }
    }

    /** Applies the load for a time, and returns the latency of each reply. */
    public Latencies run(Duration time) throws IOException {
        if (load instanceof PacedLoad paced) {
            return keepPace(paced.perSecond(), time);
        }
        latencyNanos.reset();
        keepWindowsFull(time);
        return new Latencies(latencyNanos.copy());
    }

    /** Has one window of requests answered on every connection. */
    public void exchangeOnce() throws IOException {
        keepWindowsFull(Duration.ZERO);
        drain();
    }

    /** Issues nothing more, and throws unless every request is answered. */
    public void drain() throws IOException {
        drain(PATIENCE);
    }

    /** Issues nothing more, and throws unless every request is answered in time. */
    void drain(Duration timeout) throws IOException {
        issuing = false;
        long deadline = System.nanoTime() + timeout.toNanos();
        while (missingReplies() > 0) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(missingReplies() + " replies did not come within " + timeout.toMillis() + " ms");
            }
            poll(true);
        }
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Client client : clients) {
            client.close();
        }
    }

    private void keepWindowsFull(Duration time) throws IOException {
        issuing = true;
        for (Client client : clients) {
            client.fillWindow(System.nanoTime());
        }
        long deadline = System.nanoTime() + time.toNanos();
        while (System.nanoTime() - deadline < 0) {
            poll(true);
        }
    }

    /**
     * A request's latency counts from when it fell due, however late it could be sent, and none is skipped. So a stall
     * shows in every request that it held up. This spins, because sleeping is too coarse.
     */
    private Latencies keepPace(int perSecond, Duration time) throws IOException {
        issuing = false;
        long intervalNanos = 1_000_000_000L / perSecond;
        long requests = time.toNanos() / intervalNanos;
        // Coarse, and at their full size from the start, so that neither growing nor collecting them adds a delay.
        List<Histogram> slices = Stream.generate(
                        () -> new Histogram(time.plus(PATIENCE).toNanos() * 2, 2))
                .limit(Math.max(1, time.dividedBy(PacedLoad.SLICE)))
                .toList();
        long start = System.nanoTime();
        long deadline = start + time.plus(PATIENCE).toNanos();
        for (long sent = 0; sent < requests; ) {
            latencyNanos = slices.get((int) (sent * slices.size() / requests));
            long due = start + sent * intervalNanos;
            long now = System.nanoTime();
            Client client = clients.get((int) (sent % clients.size()));
            if (now - deadline > 0) {
                throw new IOException("The server cannot keep up with " + perSecond + " requests a second");
            }
            if (now - due >= 0 && client.missingReplies() == 0) {
                client.fillWindow(due);
                sent++;
            }
            poll(false);
        }
        drain();
        latencyNanos = new Histogram(3);
        return new Latencies(slices);
    }

    private long missingReplies() {
        return clients.stream().mapToLong(Client::missingReplies).sum();
    }

    private void poll(boolean waits) throws IOException {
        try {
            if (waits) {
                selector.select(onReady, POLL_MILLIS);
            } else {
                selector.selectNow(onReady);
            }
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void serve(SelectionKey key) {
        var client = (Client) key.attachment();
        try {
            client.serve(scratch, latencyNanos);
            if (issuing) {
                client.leader.fillWindow(System.nanoTime());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
