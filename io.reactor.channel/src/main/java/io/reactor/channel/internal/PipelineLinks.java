package io.reactor.channel.internal;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.spi.WriteRoom;
import org.jspecify.annotations.Nullable;

/** The chain of contexts that events follow. Only the loop changes it, so it needs no lock. */
abstract class PipelineLinks {
    private static final HandlerTraits HEAD = HandlerTraits.ofClass(HeadHandler.class);
    private static final HandlerTraits TAIL = HandlerTraits.ofClass(TailHandler.class);

    final HandlerContext head;
    final HandlerContext tail;
    final DefaultChannel channel;

    /** Of the handler that offered one last. */
    @Nullable
    WriteRoom writeRoom;

    /** Of those that are unfinished, the one nearest the tail. */
    @Nullable
    Handover lastHandover;

    private boolean adding;
    private volatile boolean refused;

    PipelineLinks(DefaultChannel channel) {
        this.channel = channel;
        head = new HandlerContext(channel, "head", 0, HeadHandler.INSTANCE, HEAD);
        tail = new HandlerContext(channel, "tail", 0, TailHandler.INSTANCE, TAIL);
        head.next = tail;
        tail.previous = head;
    }

    /** Returns whether the caller is inside {@code handlerAdded}. */
    final boolean isAdding() {
        return adding;
    }

    /** Returns whether a handler closed the channel as it was added, which discredits the input that is still held. */
    final boolean wasRefused() {
        return refused;
    }

    final boolean holdsInput() {
        HandlerContext context = head;
        while (context != tail && !context.holdsInput()) {
            context = context.next;
        }
        return context != tail;
    }

    /** Goes from the tail, because later handlers hold older input. */
    final void resumeHandlers() {
        for (var context = tail.previous; context != head && !context.isReadPaused(); context = context.previous) {
            if (context.holdsInput()) {
                HandlerContext holder = context;
                new Handover(this, holder).make(() -> holder.invoke(ChannelHandler::channelReadResumed));
            }
        }
    }

    final void insert(HandlerContext after, HandlerContext added) {
        splice(after, added);
        greet(added);
    }

    /** The first half of {@link #insert}, which calls no handler. */
    static void splice(HandlerContext after, HandlerContext added) {
        added.previous = after;
        added.next = after.next;
        after.next.previous = added;
        after.next = added;
    }

    /** Takes out the context after another, and puts its replacement there if it has one. */
    final void unlink(HandlerContext after, HandlerContext removed, @Nullable HandlerContext replacement) {
        boolean letsGo = channel.isOpen() && (removed.holdsInput() || removed.handler.hasUnreadInput());
        Handover handover = letsGo ? new Handover(this, removed) : null;
        bypass(after, removed, replacement);
        if (replacement != null) {
            insert(after, replacement);
        }
        if (handover == null) {
            dismiss(removed);
        } else {
            handover.make(() -> dismiss(removed));
        }
        Leavers.note(channel, removed);
    }

    /** For a closed channel, whose handlers have no input to hand on. */
    final void unlinkAll() {
        while (head.next != tail) {
            HandlerContext removed = head.next;
            bypass(head, removed, null);
            dismiss(removed);
        }
    }

    private static void bypass(HandlerContext after, HandlerContext removed, @Nullable HandlerContext replacement) {
        after.next = removed.next;
        removed.next.previous = after;
        removed.markRemoved(replacement);
    }

    final void greet(HandlerContext added) {
        boolean wasAdding = adding;
        boolean wasOpen = channel.isOpen();
        adding = true;
        try {
            added.handler.handlerAdded(added);
        } catch (Throwable e) {
            // Going on without it could, for one, send in the clear what it should have encrypted.
            channel.lifecycle.abort(e);
        }
        adding = wasAdding;
        if (wasOpen && !channel.isOpen()) {
            refused = true;
        }
    }

    private void dismiss(HandlerContext removed) {
        removed.invoke(ChannelHandler::handlerRemoved);
        removed.setPinnedInputBytes(0);
        if (removed.heldWriteBytes != 0) {
            removed.setHeldWriteBytes(0);
        }
        channel.input.noteHeldInputMoved();
    }
}
