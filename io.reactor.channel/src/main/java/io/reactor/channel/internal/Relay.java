package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.UnprovenEnd;
import java.util.List;

/** One direction of a link: writes what its channel reads to the other, no faster than the other takes it. */
final class Relay extends ChannelHandler {
    private static final String NAME = "link";

    private final DefaultChannel from;
    private final DefaultChannel to;
    private boolean paused;
    private boolean ended;
    private boolean lookDue;

    private Relay(DefaultChannel from, DefaultChannel to) {
        this.from = from;
        this.to = to;
    }

    static Future<Channel> link(DefaultChannel first, DefaultChannel second) {
        for (DefaultChannel end : List.of(first, second)) {
            if (end.kind.survivesErrors() || first == second || end.pipeline.get(NAME) != null) {
                throw new IllegalArgumentException(
                        "Only two different connections can be linked, and each only once: " + first + ", " + second);
            }
            end.pipeline.checkNoInputWasMissed();
        }
        new Relay(first, second).start();
        try {
            new Relay(second, first).start();
        } catch (IllegalStateException missedMeanwhile) {
            first.abort(missedMeanwhile);
            throw missedMeanwhile;
        }
        Promise<Channel> closed = first.newPromise();
        first.closeFuture().addListener(_ -> second.closeFuture().addListener(_ -> closed.trySuccess(first)));
        return closed;
    }

    static boolean isStillRelayingTo(DefaultChannel channel) {
        return channel.pipeline.get(NAME) instanceof Relay && channel.takesWrites();
    }

    private void start() {
        // Its own backlog comes from the other direction, and pausing for it could stop both.
        from.setOption(ChannelOption.PAUSE_ON_BACKLOG, false);
        from.pipeline.addLast(NAME, this);
        from.closeFuture().addListener(_ -> closeOther());
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        if (from.input.hasPeerEnded()) {
            from.input.relayAwaitingEnd = this;
            lookForEarlierEnd();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        from.input.noteHeldInputMoved();
        // Reading goes on, or a peer that sends before it reads would never get what is still owed to it.
        if (!to.takesWrites()) {
            Ownership.discard(message);
            return;
        }
        to.write(message);
        if (!paused && !to.isWritable()) {
            paused = true;
            ReadPause pause = ctx.pauseReads();
            to.whenWritable()
                    .addListener(_ -> from.onLoop(() -> {
                        paused = false;
                        pause.resume();
                    }));
        }
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        passEndOn();
    }

    /**
     * An end that came before the link may have been taken by a handler, or may still wait behind input that one holds.
     * So this looks whenever some of that input has moved, once the call that moved it is over.
     */
    void lookForEarlierEnd() {
        if (lookDue) {
            return;
        }
        lookDue = true;
        from.loop.offerOrRun(() -> {
            lookDue = false;
            if (!ended && from.isOpen() && from.input.hasEnded() && !from.input.isPaused() && !isInputHeld()) {
                passEndOn();
            }
        });
    }

    private void passEndOn() {
        from.input.relayAwaitingEnd = null;
        if (!ended && to.takesWrites()) {
            passOnDoubt();
            to.shutdownOutput();
        }
        ended = true;
    }

    private boolean isInputHeld() {
        return new PipelineLayer(from.pipeline.head).laterHolderOfInput() != null;
    }

    /** A stream that was cut is passed on as cut, so that its receiver cannot take it for a whole one. */
    private void closeOther() {
        if (!ended && from.lifecycle.endedBadly()) {
            to.flush();
            to.abort();
        } else {
            passOnDoubt();
            to.close();
        }
    }

    /** An abort would drop the replies to the many peers that never prove their end. */
    private void passOnDoubt() {
        if (UnprovenEnd.OF_INPUT.isMarked(from)) {
            UnprovenEnd.OF_OUTPUT.mark(to);
        }
    }
}
