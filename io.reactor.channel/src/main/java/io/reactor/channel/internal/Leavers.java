package io.reactor.channel.internal;

import io.reactor.base.AttributeKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds handlers that have left the pipeline, and have yet to hand on the input that they held. */
final class Leavers {
    // An attribute, since few channels ever have one.
    private static final AttributeKey<List<HandlerContext>> IN_A_CALL = AttributeKey.named("leaving handlers");

    private Leavers() {}

    /** A decoder that is removed in the middle of its own call hands its input on when that call returns. */
    static void note(DefaultChannel channel, HandlerContext removed) {
        if (!channel.isOpen() || !removed.handler.hasUnreadInput()) {
            return;
        }
        var leavers = new ArrayList<>(inACall(channel));
        leavers.add(removed);
        channel.attributes().set(IN_A_CALL, leavers);
        channel.loop.offerOrRun(() -> {
            channel.attributes().remove(IN_A_CALL);
            channel.input.noteHeldInputMoved();
        });
    }

    /** Returns one whose input will come out just behind this handler. */
    static @Nullable HandlerContext withInputAfter(DefaultChannel channel, HandlerContext context) {
        var candidates = new ArrayList<>(inACall(channel));
        if (channel.input.stages != null) {
            candidates.addAll(channel.input.stages.removedButUnfinished());
        }
        for (HandlerContext leaver : candidates) {
            if (leaver.livePredecessor() == context && leaver.handler.hasUnreadInput()) {
                return leaver;
            }
        }
        return null;
    }

    private static List<HandlerContext> inACall(DefaultChannel channel) {
        List<HandlerContext> leavers = channel.attributes().get(IN_A_CALL);
        return leavers == null ? List.of() : leavers;
    }
}
