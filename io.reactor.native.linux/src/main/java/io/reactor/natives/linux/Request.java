package io.reactor.natives.linux;

import org.jspecify.annotations.Nullable;

/**
 * One kind of operation on one descriptor, of which the kernel has at most one at a time. It keeps its tag until it is
 * retired and the kernel has answered for the last time.
 */
abstract class Request {
    /** No request has this tag. */
    static final long NO_TAG = -1;

    final UringPoller poller;
    final int descriptor;

    private long tag = NO_TAG;
    private boolean active;
    private boolean cancelled;
    private boolean reviewDue;
    private boolean retired;
    private @Nullable Runnable whenReaped;

    Request(UringPoller poller, int descriptor) {
        this.poller = poller;
        this.descriptor = descriptor;
    }

    /** Takes a result, also after retirement. It is the last one if the request is no longer active. */
    abstract void completed(int result, int flags);

    /** Starts or cancels the operation, to match what is wanted by now. */
    void review() {}

    /** Puts the review off until just before the loop waits, so that changes which undo each other cost nothing. */
    final void reviewSoon() {
        if (!reviewDue) {
            reviewDue = true;
            poller.reviewBeforeWaiting(this);
        }
    }

    final void reviewNow() {
        reviewDue = false;
        if (!retired) {
            review();
        }
    }

    final boolean isActive() {
        return active;
    }

    final boolean isRetired() {
        return retired;
    }

    final void start(int opcode, int flags, int modes, long address, int length, int callFlags) {
        if (tag == NO_TAG) {
            tag = poller.requests.add(this);
        }
        poller.ring().add(opcode, flags, tag, descriptor, modes, address, length, callFlags);
        active = true;
    }

    /** Results may still arrive. The kernel takes requests in order, so this never hits a later start. */
    final void cancel() {
        if (active && !cancelled) {
            cancelled = true;
            poller.ring().add(Uring.IORING_OP_ASYNC_CANCEL, Uring.IOSQE_CQE_SKIP_SUCCESS, NO_TAG, -1, 0, tag, 0, 0);
        }
    }

    /** Ends the request for good. The action runs, perhaps at once, when the kernel has let go of it. */
    final void retire(Runnable action) {
        retired = true;
        whenReaped = action;
        cancel();
        finishIfReaped();
    }

    final void complete(int result, int flags) {
        if ((flags & Uring.IORING_CQE_F_MORE) == 0) {
            active = false;
            cancelled = false;
        }
        try {
            completed(result, flags);
        } finally {
            finishIfReaped();
        }
    }

    private void finishIfReaped() {
        Runnable action = whenReaped;
        if (action != null && !active) {
            whenReaped = null;
            if (tag != NO_TAG) {
                poller.requests.remove(tag);
            }
            action.run();
        }
    }
}
