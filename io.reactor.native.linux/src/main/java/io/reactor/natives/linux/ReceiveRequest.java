package io.reactor.natives.linux;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.spi.EndpointResults;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A connection's input. Small messages come by multishot receive, with no system call of their own.
 *
 * <p>A multishot receive takes all that arrives, wanted or not, and its bytes have to be copied. So a connection that
 * fills a provided buffer, or finds none, reads directly into the pool when polled, until its messages are small again.
 */
final class ReceiveRequest extends SocketRequest {
    private static final int SMALL_RECEIVES_TO_RETURN = 16;

    final HangUp hangUp;

    private final UringEndpoint endpoint;
    private final BufferAllocator allocator;
    private boolean wanted;
    private boolean direct;
    private boolean hungUp;
    private int smallReceives;
    private boolean ended;
    private int endResult;

    // Bytes that had left the socket when the pool turned out to be full: at most all the provided buffers, once.
    private @Nullable ArrayDeque<MemorySegment> stranded;
    private boolean retrying;

    ReceiveRequest(
            UringPoller poller,
            int descriptor,
            EndpointResults results,
            UringEndpoint endpoint,
            BufferAllocator allocator) {
        super(poller, descriptor, results);
        this.endpoint = endpoint;
        this.allocator = allocator;
        this.hangUp = new HangUp(poller, descriptor);
    }

    void want(boolean nowWanted) {
        wanted = nowWanted;
        if (!wanted) {
            endpoint.receiveDirectly(false);
        }
        reviewSoon();
    }

    void noteDirectReceive(int bytes) {
        smallReceives = bytes < ProvidedBuffers.BUFFER_BYTES ? smallReceives + 1 : 0;
        if (smallReceives == SMALL_RECEIVES_TO_RETURN && !hungUp) {
            smallReceives = 0;
            direct = false;
            endpoint.receiveDirectly(false);
            reviewSoon();
        }
    }

    @Override
    void review() {
        if (isActive()) {
            if (!wanted || direct || stranded != null) {
                cancel();
            }
        } else if (wanted && stranded != null) {
            // Results may not be handed over from here.
            retrying = true;
            start(Uring.IORING_OP_NOP, 0, 0, 0, 0, 0);
        } else if (wanted && !ended && direct) {
            endpoint.receiveDirectly(true);
        } else if (wanted && !ended) {
            start(Uring.IORING_OP_RECV, Uring.IOSQE_BUFFER_SELECT, Uring.IORING_RECV_MULTISHOT, 0, 0, 0);
            hangUp.review();
        }
    }

    @Override
    void handle(int result, int flags) {
        Buffer received = (flags & Uring.IORING_CQE_F_BUFFER) == 0
                ? null
                : emptyBuffer(flags >>> Uring.IORING_CQE_BUFFER_SHIFT, result);
        if (isRetired()) {
            return;
        }
        if (!isActive()) {
            reviewSoon();
        }
        if (retrying) {
            retrying = false;
            deliverStranded();
        } else if (result == ProvidedBuffers.BUFFER_BYTES || result == -Linux.ENOBUFS) {
            readDirectly();
        } else if (result <= 0 && !Uring.wasInterrupted(result)) {
            ended = true;
            endResult = result;
            deliverEndIfDue();
        }
        if (received != null) {
            results.received(received);
            results.receiveBatchEnded();
        }
    }

    /** Gives the provided buffer back, and returns its bytes if they can be delivered now. */
    private @Nullable Buffer emptyBuffer(int id, int length) {
        ProvidedBuffers buffers = poller.ring().buffers;
        try {
            if (length <= 0 || isRetired()) {
                return null;
            }
            long offset = ProvidedBuffers.offsetOf(id);
            Buffer copy = stranded == null ? copyOrPostpone(buffers.memory, offset, length) : null;
            if (copy == null) {
                strand(buffers.memory.asSlice(offset, length));
            }
            return copy;
        } finally {
            buffers.provide(id);
        }
    }

    private @Nullable Buffer copyOrPostpone(MemorySegment source, long offset, int length) {
        try {
            var copy = (ContiguousBuffer) allocator.allocate(length);
            MemorySegment.copy(source, offset, copy.writableSegment(), 0, length);
            copy.advanceWriter(length);
            return copy;
        } catch (MemoryLimitException e) {
            want(false);
            results.receivePostponed(e);
            return null;
        }
    }

    private void strand(MemorySegment bytes) {
        if (stranded == null) {
            stranded = new ArrayDeque<>();
        }
        stranded.addLast(MemorySegment.ofArray(bytes.toArray(ValueLayout.JAVA_BYTE)));
    }

    private void deliverStranded() {
        while (stranded != null && wanted && !isRetired()) {
            MemorySegment first = stranded.getFirst();
            Buffer copy = copyOrPostpone(first, 0, (int) first.byteSize());
            if (copy != null) {
                stranded.removeFirst();
                stranded = stranded.isEmpty() ? null : stranded;
                results.received(copy);
            }
        }
        results.receiveBatchEnded();
        deliverEndIfDue();
    }

    private void deliverEndIfDue() {
        if (!ended || stranded != null || isRetired()) {
            return;
        }
        if (endResult == 0) {
            results.inputEnded();
        } else {
            results.receiveFailed(errorOf(endResult));
        }
    }

    private void readDirectly() {
        direct = true;
        reviewSoon();
    }

    /** Watches for the peer's end or reset. Before Linux 7.0, a multishot receive can miss one that comes with data. */
    final class HangUp extends Request {
        private HangUp(UringPoller poller, int descriptor) {
            super(poller, descriptor);
        }

        @Override
        void review() {
            if (!isActive()) {
                start(Uring.IORING_OP_POLL_ADD, 0, 0, 0, 0, Linux.EPOLLRDHUP);
            }
        }

        @Override
        void completed(int result, int flags) {
            hungUp = true;
            readDirectly();
        }
    }
}
