package io.reactor.channel.internal;

import io.reactor.base.internal.Ownership;
import java.util.ArrayDeque;

/** Takes what a stage's handler passes on to the later handlers, on the loop, and holds it while they are paused. */
final class StageOutlet {
    static final Object READ_COMPLETE = new Object();

    /** Whether the handler had more input when it passed on its latest message. */
    boolean moreFollows;

    private final DefaultChannel channel;
    private final HandlerContext place;
    private final ArrayDeque<Object> held = new ArrayDeque<>(0);
    private boolean releasing;

    StageOutlet(DefaultChannel channel, HandlerContext place) {
        this.channel = channel;
        this.place = place;
    }

    /** Returns what must be released if this is dropped. */
    static Object carriedBy(Object input) {
        return input instanceof UserEvent wrapped ? wrapped.event : input;
    }

    /** Returns false if it has to wait. */
    boolean pass(Object input, boolean more) {
        if (isMessage(input)) {
            moreFollows = more;
        }
        held.addLast(input);
        release();
        return held.isEmpty();
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    boolean hasMessages() {
        return held.stream().anyMatch(StageOutlet::isMessage);
    }

    boolean isReleasing() {
        return releasing;
    }

    void release() {
        // A later handler's write runs the inbox, which may bring the next message while this one is being handled.
        if (releasing) {
            return;
        }
        releasing = true;
        try {
            while (!held.isEmpty() && mayPass(held.getFirst())) {
                deliver(held.removeFirst());
            }
        } finally {
            releasing = false;
        }
    }

    private boolean mayPass(Object input) {
        return !place.isReadPaused()
                || place.isRemoved()
                || !channel.isOpen()
                || (input != Stage.END && !(isMessage(input) && place.hasLaterReader()));
    }

    private void deliver(Object input) {
        if (!channel.isOpen()) {
            Ownership.discard(carriedBy(input));
        } else if (input == READ_COMPLETE) {
            place.fireChannelReadComplete();
        } else if (input == Stage.END) {
            place.fireChannelInputEnded();
        } else if (input instanceof UserEvent wrapped) {
            place.fireUserEventTriggered(wrapped.event);
        } else {
            place.passRead(input);
        }
    }

    private static boolean isMessage(Object input) {
        return input != READ_COMPLETE && input != Stage.END && !(input instanceof UserEvent);
    }

    /** An event that keeps its place among messages. */
    record UserEvent(Object event) {}
}
