package io.reactor.natives.linux;

import static io.reactor.natives.linux.Linux.EPOLLIN;
import static io.reactor.natives.linux.Linux.EPOLLOUT;
import static io.reactor.natives.linux.Linux.EPOLLPRI;
import static io.reactor.natives.linux.Linux.EPOLLRDBAND;
import static io.reactor.natives.linux.Linux.EPOLLRDHUP;

import io.reactor.channel.readiness.Poller;
import java.io.UncheckedIOException;

/**
 * Readiness as edges, from a multishot poll. A single-shot one would spin while waiting to write to a peer that has
 * ended its output, because the kernel reports that whether asked or not.
 */
final class PollRequest extends Request {
    private final Poller.Watcher watcher;
    private int wantedFlags;
    private int polledFlags;

    PollRequest(UringPoller poller, int descriptor, Poller.Watcher watcher) {
        super(poller, descriptor);
        this.watcher = watcher;
    }

    void want(int flags) {
        wantedFlags = flags;
        reviewSoon();
    }

    @Override
    void review() {
        if (isActive() && wantedFlags != polledFlags) {
            cancel();
        } else if (!isActive() && wantedFlags != 0) {
            // A new poll begins by reporting what is ready, so no edge is lost between two.
            polledFlags = wantedFlags;
            int events = ((wantedFlags & Poller.READABLE) != 0 ? EPOLLIN | EPOLLRDHUP | EPOLLPRI | EPOLLRDBAND : 0)
                    | ((wantedFlags & Poller.WRITABLE) != 0 ? EPOLLOUT : 0);
            start(Uring.IORING_OP_POLL_ADD, 0, 0, 0, Uring.IORING_POLL_ADD_MULTI, events);
        }
    }

    @Override
    void completed(int result, int flags) {
        if (isRetired()) {
            return;
        }
        if (!isActive()) {
            reviewSoon();
        }
        if (result >= 0) {
            // After a lone wake-up the kernel reports all that new data might mean, instead of looking at the socket.
            // Only such a report has RDBAND, and its PRI says nothing of urgent data.
            watcher.ready(EpollPoller.flagsOf((result & EPOLLRDBAND) != 0 ? result & ~EPOLLPRI : result));
        } else if (!Uring.wasInterrupted(result) && result != -Linux.ENOMEM) {
            throw new UncheckedIOException("io_uring cannot poll", SocketRequest.errorOf(result));
        }
    }
}
