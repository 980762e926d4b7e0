package io.reactor.tls;

import io.reactor.buffer.BufferAllocator;
import io.reactor.tls.spi.TlsEngine;
import io.reactor.tls.spi.TlsEngine.Progress;
import java.nio.ByteBuffer;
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

    static final Executor SHARED_WORKERS = newWorkers();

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
    private final Executor loop;
    private final Runnable onReturn;
    private final AtomicReference<Place> place = new AtomicReference<>(Place.LOOP);
    private boolean speaksFirst;
    private int usedRecords;
    private ByteBuffer records = ByteBuffer.allocate(0);
    private Progress progress = Progress.NEEDS_INPUT;
    private @Nullable Throwable failure;

    Handshake(TlsEngine engine, TlsContext context, Executor loop, Runnable onReturn) {
        this.engine = engine;
        this.workers = context.handshakeExecutor;
        this.loop = loop;
        this.onReturn = onReturn;
        speaksFirst = context.isClient();
    }

    /** Takes one step. After {@code NEEDS_WORKER}, the engine is out of bounds until the callback has run. */
    Progress advance(RecordInput input, BufferAllocator allocator) throws SSLException {
        if (place.get() == Place.LOOP) {
            if (!input.hasWholeRecord(allocator) && !speaksFirst) {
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

    boolean isOnWorker() {
        Place now = place.get();
        return now == Place.QUEUE || now == Place.WORKER;
    }

    /** Frees the engine, or leaves that to the worker that is using it. */
    void abandon() {
        if (place.getAndSet(Place.ABANDONED) != Place.WORKER) {
            engine.free();
        }
    }

    private void submit() throws SSLException {
        place.set(Place.QUEUE);
        try {
            workers.execute(this::work);
        } catch (RejectedExecutionException e) {
            throw new SSLHandshakeException("Too many TLS handshakes are waiting for their executor", e);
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
            loop.execute(onReturn);
        } catch (RejectedExecutionException loopEnded) {
            // It has closed the channel, which abandons the handshake.
        }
    }

    private static Executor newWorkers() {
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
