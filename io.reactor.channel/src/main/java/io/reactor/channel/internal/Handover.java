package io.reactor.channel.internal;

import org.jspecify.annotations.Nullable;

/**
 * A call in which a handler lets go of the input that it holds, because it was resumed or removed. Later handlers hold
 * older input, so if an earlier one is removed meanwhile, its own call waits for this one to end.
 */
final class Handover {
    private final PipelineLinks pipeline;
    private final HandlerContext holder;
    private @Nullable Handover earlier;
    // Null until it may be made, and again once it has begun.
    private @Nullable Runnable call;

    /** Takes its place among those that are unfinished. The holder must still be linked. */
    Handover(PipelineLinks pipeline, HandlerContext holder) {
        this.pipeline = pipeline;
        this.holder = holder;
        Handover later = null;
        Handover next = pipeline.lastHandover;
        while (next != null && next.comesAfter(holder)) {
            later = next;
            next = next.earlier;
        }
        earlier = next;
        if (later == null) {
            pipeline.lastHandover = this;
        } else {
            later.earlier = this;
        }
    }

    /** Makes the call now, or else as soon as all later handlers have finished theirs. */
    void make(Runnable action) {
        call = action;
        for (Handover last; (last = pipeline.lastHandover) != null && last.call != null; ) {
            Runnable due = last.call;
            last.call = null;
            try {
                due.run();
            } finally {
                pipeline.lastHandover = last.earlier;
            }
        }
    }

    private boolean comesAfter(HandlerContext other) {
        HandlerContext before = holder.livePredecessor();
        return before == other || before.anyEarlier(context -> context == other);
    }
}
