package io.reactor.natives.linux;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.readiness.Poller;
import io.reactor.natives.posix.PosixHandle;
import io.reactor.natives.posix.SlotTable;
import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A loop's ring and the requests on it. One system call a turn submits them and waits. */
final class UringPoller implements Poller {
    final Linux linux;
    final SlotTable<Request> requests = new SlotTable<>();
    /** Room for two, to tell one buffer from several. */
    final ContiguousBuffer[] gathered = new ContiguousBuffer[2];

    private final EventFd wakeUps;
    private final ArrayDeque<Request> reviews = new ArrayDeque<>();
    private final Ring.Completions completions = this::complete;
    private Ring ring;
    private boolean started;
    private boolean pollOutlivesSocket;

    private UringPoller(Linux linux, Ring ring, EventFd wakeUps) {
        this.linux = linux;
        this.ring = ring;
        this.wakeUps = wakeUps;
    }

    static UringPoller open(Linux linux) throws IOException {
        Ring ring = Ring.open(true);
        try {
            return new UringPoller(linux, ring, new EventFd());
        } catch (Throwable e) {
            ring.close();
            throw e;
        }
    }

    @Override
    public Registration register(PollableSocket socket, Watcher watcher) {
        var handle = (PosixHandle) socket;
        var poll = new PollRequest(
                this,
                handle.descriptor(),
                handle.mayStopReceivingEarly() ? flags -> watcher.ready(flags | EXCEPTIONAL) : watcher);
        return new Registration() {
            @Override
            public void interest(int flags) {
                poll.want(flags);
            }

            @Override
            public void cancel() {
                pollOutlivesSocket |= poll.isActive();
                poll.retire(() -> {});
            }
        };
    }

    /** Queues the requests that this turn has called for. Comes before each {@link #await}. */
    void prepare() throws IOException {
        if (!started) {
            start();
        }
        for (Request request; (request = reviews.pollFirst()) != null; ) {
            request.reviewNow();
        }
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        if (pollOutlivesSocket) {
            // The socket keeps its address until the kernel has ended the poll.
            pollOutlivesSocket = false;
            ring.enterAndCatchUp();
        } else {
            ring.enter(timeoutNanos);
        }
    }

    @Override
    public void dispatch() {
        ring.reap(completions);
    }

    @Override
    public void wakeUp() {
        wakeUps.signal();
    }

    @Override
    public void close() {
        try {
            if (started) {
                cancelAll();
            }
        } catch (IOException endedByClosingInstead) {
            // The kernel then ends the requests in the background.
        } finally {
            wakeUps.close();
            ring.close();
        }
    }

    Ring ring() {
        return ring;
    }

    void reviewBeforeWaiting(Request request) {
        reviews.addLast(request);
    }

    /** Runs on the loop's thread, which is not the one that opened the ring. */
    private void start() throws IOException {
        if (Thread.currentThread().isVirtual()) {
            // It may move between system threads.
            Ring bound = ring;
            ring = Ring.open(false);
            bound.close();
        }
        ring.enable();
        started = true;
        new PollRequest(this, wakeUps.descriptor, _ -> {}).want(READABLE);
    }

    private void complete(long tag, int result, int flags) {
        Request request = find(tag);
        if (request != null) {
            request.complete(result, flags);
        }
    }

    private @Nullable Request find(long tag) {
        return tag == Request.NO_TAG ? null : requests.get(tag);
    }

    /** Only the wake-up's poll is left, unless the loop has failed. Then channels that were closing still get to. */
    private void cancelAll() throws IOException {
        ring.add(Uring.IORING_OP_ASYNC_CANCEL, 0, Request.NO_TAG, -1, 0, 0, 0, Uring.IORING_ASYNC_CANCEL_ANY);
        ring.enterAndCatchUp();
        ring.reap((tag, result, flags) -> {
            Request request = find(tag);
            if (request != null && request.isRetired()) {
                request.complete(result, flags);
            }
        });
    }
}
