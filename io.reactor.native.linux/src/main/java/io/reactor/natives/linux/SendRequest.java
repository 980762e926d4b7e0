package io.reactor.natives.linux;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.spi.Endpoint;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.SendQueue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One buffer, sent in the loop's batch. It never waits for room: what is left goes the way of any other send. */
final class SendRequest extends SocketRequest {
    private final Endpoint endpoint;
    private @Nullable SendQueue queue;

    SendRequest(UringPoller poller, int descriptor, EndpointResults results, Endpoint endpoint) {
        super(poller, descriptor, results);
        this.endpoint = endpoint;
    }

    /** Declines a file, and several buffers, beside which the cost of a system call is small. */
    boolean offer(SendQueue offered) {
        ContiguousBuffer[] gathered = poller.gathered;
        try {
            if (offered.gather(gathered) != 1) {
                return false;
            }
        } catch (RuntimeException reportedByTheOrdinarySend) {
            return false;
        }
        // It is always the same queue, and skipping the store skips the collector's write barrier.
        if (queue != offered) {
            queue = offered;
        }
        ContiguousBuffer only = gathered[0];
        int flags = Uring.MSG_DONTWAIT | Linux.MSG_NOSIGNAL;
        start(Uring.IORING_OP_SEND, 0, 0, only.readerAddress(), only.readableBytes(), flags);
        return true;
    }

    @Override
    void handle(int result, int flags) {
        SendQueue sending = Objects.requireNonNull(queue);
        if (result > 0) {
            sending.advance(result);
        }
        if (isRetired()) {
            return;
        }
        if (result < 0 && !Uring.wasInterrupted(result)) {
            results.sendFailed(errorOf(result));
            return;
        }
        boolean unfinished = !sending.isEmpty();
        results.sent();
        if (unfinished && !isRetired()) {
            endpoint.send(sending);
        }
    }
}
