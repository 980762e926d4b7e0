package io.reactor.natives.linux;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.readiness.StreamEndpoint;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.SendQueue;
import io.reactor.natives.posix.PosixSocket;
import org.jspecify.annotations.Nullable;

/**
 * A stream socket on io_uring. It accepts, receives small messages and sends replies through the ring, where that saves
 * a system call each. The rest (connecting, bulk input, files, waiting for room) it does by readiness.
 */
final class UringEndpoint extends StreamEndpoint {
    private final PosixSocket socket;
    private final boolean listener;
    private @Nullable AcceptRequest accepts;
    private @Nullable ReceiveRequest receives;
    private @Nullable SendRequest sends;

    UringEndpoint(PosixSocket socket, boolean listener) {
        super(socket);
        this.socket = socket;
        this.listener = listener;
    }

    @Override
    public void attach(Driver driver, EndpointResults results, BufferAllocator allocator) {
        var uring = (UringDriver) driver;
        super.attach(uring.readiness, results, allocator);
        if (listener) {
            accepts = new AcceptRequest(uring.poller, socket, results);
        } else {
            receives = new ReceiveRequest(uring.poller, socket.descriptor(), results, this, allocator);
            sends = new SendRequest(uring.poller, socket.descriptor(), results, this);
        }
    }

    @Override
    public void receive(boolean wanted) {
        if (accepts != null) {
            accepts.want(wanted);
        } else if (receives != null) {
            receives.want(wanted);
        }
    }

    @Override
    public boolean sendInBatch(SendQueue queue) {
        return sends != null && sends.offer(queue);
    }

    @Override
    protected void noteReceived(int bytes) {
        if (receives != null) {
            receives.noteDirectReceive(bytes);
        }
    }

    /** Closing the descriptor would end no request, and one that is not yet submitted could hit its next owner. */
    @Override
    protected void closeSocket(boolean reset) {
        Runnable close = () -> super.closeSocket(reset);
        if (accepts != null) {
            retireAll(close, accepts);
        } else if (receives != null && sends != null) {
            retireAll(close, receives, receives.hangUp, sends);
        } else {
            close.run();
        }
    }

    void receiveDirectly(boolean wanted) {
        super.receive(wanted);
    }

    private static void retireAll(Runnable whenReaped, Request... requests) {
        var countDown = new Runnable() {
            private int left = requests.length;

            @Override
            public void run() {
                if (--left == 0) {
                    whenReaped.run();
                }
            }
        };
        for (Request request : requests) {
            request.retire(countDown);
        }
    }
}
