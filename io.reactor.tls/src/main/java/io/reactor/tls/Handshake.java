package io.reactor.tls;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.HeapUse;
import io.reactor.channel.spi.Layer;
import io.reactor.tls.spi.TlsEngine;
import io.reactor.tls.spi.TlsEngine.Progress;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one handshake, and lends the engine to a worker for those that are slow. */
final class Handshake {
    private static final int MAX_WAITING_HANDSHAKES = 8192;
    /** The JDK copies an unfinished message again for each record, so tiny records cost it quadratic time. */
    private static final int MAX_RECORDS = 512;

    private static final int HEAP_BYTES = 8 << 10;

    static final ThreadPoolExecutor SHARED_WORKERS = newWorkers();

    private enum Place {
        LOOP,
        QUEUE,
        WORKER,
        /** Back on the loop, with a result that has not been taken. */
        RETURNED,
        ABANDONED
    }

    private final TlsEngine engine;
    private final Executor workers;
    private final ChannelHandlerContext ctx;
    private final Layer layer;
    private final Runnable onReturn;
    private final AtomicReference<Place> place = new AtomicReference<>(Place.LOOP);
    private boolean speaksFirst;
    private int usedRecords;
    private ByteBuffer records = ByteBuffer.allocate(0);
    private Progress progress = Progress.NEEDS_INPUT;
    private @Nullable Throwable failure;
    private int inputBytes;
    private @Nullable ReadPause untilReturn;
    private boolean readsThroughPauses;

    Handshake(TlsEngine engine, TlsContext context, ChannelHandlerContext ctx, Runnable onReturn) {
        this.engine = engine;
        this.workers = context.handshakeExecutor;
        this.ctx = ctx;
        layer = Objects.requireNonNull(Layer.of(ctx));
        this.onReturn = onReturn;
        speaksFirst = context.isClient();
        charge(0);
    }

    /** An engine keeps the messages of a handshake, and copies of them, until it is done. */
    void charge(int moreInputBytes) {
        inputBytes = Math.clamp((long) inputBytes + moreInputBytes, 0, 1 << 20);
        HeapUse.setHeld(ctx, HEAP_BYTES + 2 * inputBytes);
    }

    /** Goes as far as the input allows, and returns whether the handshake is done. */
    boolean advance(TlsInput input, TlsOutput output) throws SSLException {
        // Handlers hear of a close only later, and a worker may return in between.
        while (ctx.channel().isOpen()) {
            Progress reached = step(input.records);
            setWaitsForWorker(reached == Progress.NEEDS_WORKER);
            if (reached == Progress.NEEDS_WORKER) {
                break;
            }
            output.sendOwnOutputOf(engine);
            if (place.get() == Place.ABANDONED) {
                break;
            }
            if (reached == Progress.DONE) {
                return true;
            }
            if (!input.records.hasWholeRecord(ctx.allocator())) {
                if (input.hasSocketEnded()) {
                    throw new SSLHandshakeException("The peer closed the connection during the TLS handshake");
                }
                // A pause is meant for the application's input, of which there is none yet.
                readsThroughPauses = readsThroughPauses || layer.readThroughPauses();
                break;
            }
        }
        return false;
    }

    /** Returns whether a read pause would hold the handshake up now. */
    boolean awaitsReads() {
        return !readsThroughPauses && untilReturn == null;
    }

    /** Gives back what the handshake took of the channel. */
    void leave() {
        HeapUse.setHeld(ctx, 0);
        obeyPauses();
    }

    boolean isOnWorker() {
        Place now = place.get();
        return now == Place.QUEUE || now == Place.WORKER;
    }

    /** Frees the engine, or leaves that to the worker that is using it. */
    void abandon() {
        leave();
        if (untilReturn != null) {
            layer.keepsPeerWaiting(false);
        }
        if (place.getAndSet(Place.ABANDONED) != Place.WORKER) {
            engine.free();
        }
    }

    private void setWaitsForWorker(boolean waits) {
        ReadPause pause = untilReturn;
        if (waits && pause == null) {
            layer.keepsPeerWaiting(true);
            obeyPauses();
            untilReturn = ctx.pauseReads();
        } else if (!waits && pause != null) {
            layer.keepsPeerWaiting(false);
            untilReturn = null;
            pause.resume();
        }
    }

    private void obeyPauses() {
        if (readsThroughPauses) {
            readsThroughPauses = false;
            layer.obeyPauses();
        }
    }

    /** Takes one step. After {@code NEEDS_WORKER}, the engine is out of bounds until the callback has run. */
    private Progress step(RecordInput input) throws SSLException {
        if (place.get() == Place.LOOP) {
            if (!input.hasWholeRecord(ctx.allocator()) && !speaksFirst) {
                return Progress.NEEDS_INPUT;
            }
            speaksFirst = false;
            records = input.copyWholeRecords(MAX_RECORDS - usedRecords);
            progress = engine.handshake(records, false);
            if (progress == Progress.NEEDS_WORKER) {
                submit();
                return Progress.NEEDS_WORKER;
            }
        } else if (!place.compareAndSet(Place.RETURNED, Place.LOOP)) {
            return Progress.NEEDS_WORKER;
        }
        if (failure != null) {
            throw failure instanceof SSLException known
                    ? known
                    : new SSLHandshakeException("The TLS handshake failed: " + failure, failure);
        }
        for (int at = 0; at < records.position(); at += RecordInput.HEADER_BYTES + records.getChar(at + 3)) {
            usedRecords++;
        }
        if (usedRecords == MAX_RECORDS && progress != Progress.DONE) {
            throw new SSLHandshakeException("The peer's handshake takes more than " + MAX_RECORDS + " TLS records");
        }
        input.skip(records.position());
        return progress;
    }

    private void submit() throws SSLException {
        place.set(Place.QUEUE);
        boolean givesWay = workers == SHARED_WORKERS && loneWorkerKeepsUp();
        try {
            workers.execute(this::work);
        } catch (RejectedExecutionException e) {
            throw new SSLHandshakeException("Too many TLS handshakes are waiting for their executor", e);
        }
        if (givesWay) {
            ctx.eventLoop().executeAtTail(this::giveWayToWorker);
        }
    }

    /** In a storm it falls behind, and open connections come first again. */
    private static boolean loneWorkerKeepsUp() {
        return SHARED_WORKERS.getMaximumPoolSize() == 1
                && SHARED_WORKERS.getQueue().isEmpty();
    }

    /**
     * With one processor, a loop that went to sleep would interrupt the worker for each packet, which adds a tenth to the
     * cost of a handshake. One that yields is back when the worker is done, or has had one time slice.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler's answer.
    private void giveWayToWorker() {
        if (isOnWorker()) {
            Thread.yield();
        }
    }

    private void work() {
        if (!place.compareAndSet(Place.QUEUE, Place.WORKER)) {
            return;
        }
        try {
            progress = engine.handshake(records, true);
        } catch (Throwable e) {
            failure = e;
        }
        if (!place.compareAndSet(Place.WORKER, Place.RETURNED)) {
            engine.free();
            return;
        }
        try {
            ctx.eventLoop().execute(onReturn);
        } catch (RejectedExecutionException loopEnded) {
            // It has closed the channel, which abandons the handshake.
        }
    }

    private static ThreadPoolExecutor newWorkers() {
        int threads = Runtime.getRuntime().availableProcessors();
        var pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING_HANDSHAKES),
                Thread.ofPlatform()
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .name("reactor-tls-", 1)
                        .factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
