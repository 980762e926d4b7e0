package io.reactor.natives.linux;

import io.reactor.channel.spi.EndpointResults;
import io.reactor.natives.posix.PosixSocket;

/** A listener's multishot accept. */
final class AcceptRequest extends SocketRequest {
    private final PosixSocket listener;
    private boolean wanted;

    AcceptRequest(UringPoller poller, PosixSocket listener, EndpointResults results) {
        super(poller, listener.descriptor(), results);
        this.listener = listener;
    }

    void want(boolean nowWanted) {
        wanted = nowWanted;
        reviewSoon();
    }

    @Override
    void review() {
        if (!wanted) {
            cancel();
        } else if (!isActive()) {
            start(Uring.IORING_OP_ACCEPT, 0, Uring.IORING_ACCEPT_MULTISHOT, 0, 0, Linux.O_NONBLOCK | Linux.O_CLOEXEC);
        }
    }

    @Override
    void handle(int result, int flags) {
        if (!isActive()) {
            reviewSoon();
        }
        if (result >= 0) {
            take(result);
        } else if (wanted && !isRetired() && !Uring.wasInterrupted(result) && !poller.linux.isLostConnection(-result)) {
            wanted = false;
            results.receivePostponed(errorOf(result));
        }
    }

    private void take(int accepted) {
        PosixSocket socket = listener.accepted(accepted, Linux.SO_PEERNAME);
        if (isRetired()) {
            socket.close(true);
        } else {
            results.received(new UringEndpoint(socket, false));
            results.receiveBatchEnded();
        }
    }
}
