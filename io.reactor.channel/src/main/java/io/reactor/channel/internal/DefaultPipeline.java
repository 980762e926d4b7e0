package io.reactor.channel.internal;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Edits a pipeline. Any thread changes the list of declared handlers, under a lock; the loop then makes the same changes,
 * in the same order, to the {@link PipelineLinks}. It extends those, rather than holding them, to spare each channel an
 * object.
 */
final class DefaultPipeline extends PipelineLinks implements ChannelPipeline {
    final Unhandled unhandled;

    // Null while handlers have only been appended. Till then the links change under the lock, and stand for this list.
    private @Nullable List<HandlerContext> declared;
    private @Nullable Edit firstUnlinked;
    private @Nullable Edit lastUnlinked;
    private int generatedNames;
    private boolean hasNumberedGivenName;

    private boolean closed;
    private volatile int unfinishedEdits;
    // Input has been thrown away since the loop last added a handler that would have taken it.
    private volatile boolean lostInput;

    DefaultPipeline(DefaultChannel channel, Unhandled unhandled) {
        super(channel);
        this.unhandled = unhandled;
    }

    @Override
    public Channel channel() {
        return channel;
    }

    @Override
    public ChannelPipeline addFirst(ChannelHandler... handlers) {
        for (int i = handlers.length - 1; i >= 0; i--) {
            edit(() -> 0, false, null, Objects.requireNonNull(handlers[i], "handler"));
        }
        return this;
    }

    @Override
    public ChannelPipeline addFirst(String name, ChannelHandler handler) {
        return addNamed(() -> 0, false, name, handler);
    }

    @Override
    public ChannelPipeline addLast(ChannelHandler... handlers) {
        for (ChannelHandler handler : handlers) {
            HandlerContext added = tryAppend(Objects.requireNonNull(handler, "handler"));
            if (added != null) {
                greet(added);
            } else {
                edit(() -> declared().size(), false, null, handler);
            }
        }
        return this;
    }

    @Override
    public ChannelPipeline addLast(String name, ChannelHandler handler) {
        return addNamed(() -> declared().size(), false, name, handler);
    }

    @Override
    public ChannelPipeline addBefore(String existingName, String name, ChannelHandler handler) {
        return addNamed(() -> positionOf(existingName), false, name, handler);
    }

    @Override
    public ChannelPipeline addAfter(String existingName, String name, ChannelHandler handler) {
        return addNamed(() -> positionOf(existingName) + 1, false, name, handler);
    }

    @Override
    public ChannelPipeline replace(String existingName, String name, ChannelHandler handler) {
        return addNamed(() -> positionOf(existingName), true, name, handler);
    }

    @Override
    public ChannelPipeline remove(String name) {
        return edit(() -> positionOf(name), true, null, null);
    }

    @Override
    public ChannelPipeline remove(ChannelHandler handler) {
        return edit(() -> require(find(handler), handler), true, null, null);
    }

    @Override
    public synchronized @Nullable ChannelHandler get(String name) {
        HandlerContext context = context(name);
        return context == null ? null : context.ownHandler();
    }

    @Override
    public synchronized @Nullable HandlerContext context(ChannelHandler handler) {
        int position = find(handler);
        return position < 0 ? null : declared().get(position);
    }

    @Override
    public synchronized @Nullable HandlerContext context(String name) {
        int position = find(context -> context.name().equals(name));
        return position < 0 ? null : declared().get(position);
    }

    @Override
    public synchronized <T extends ChannelHandler> @Nullable T get(Class<T> type) {
        int position = find(context -> type.isInstance(context.ownHandler()));
        return position < 0 ? null : type.cast(declared().get(position).ownHandler());
    }

    @Override
    public synchronized List<String> names() {
        return declared().stream().map(HandlerContext::name).toList();
    }

    @Override
    public void fireChannelRead(Object message) {
        head.fireChannelRead(message);
    }

    @Override
    public void fireUserEventTriggered(Object event) {
        head.fireUserEventTriggered(event);
    }

    @Override
    public void fireExceptionCaught(Throwable cause) {
        head.fireExceptionCaught(cause);
    }

    @Override
    public String toString() {
        return names().toString();
    }

    /** Adds the first handler of a channel that only the loop knows of, which needs no lock and no checks. */
    void begin(ChannelHandler handler) {
        insert(head, numbered(handler));
    }

    /** Returns whether the loop has yet to make an edit. It may be a switch of protocol, which input must not get ahead of. */
    boolean isChanging() {
        return unfinishedEdits > 0;
    }

    /** An object that a handler lets pass is taken to be of no interest, unlike bytes, or all that a decoder gives. */
    void noteUntaken(Object message) {
        if (!lostInput && unhandled == Unhandled.BY_DEFAULT && !channel.kind.survivesErrors()) {
            lostInput =
                    message instanceof Buffer bytes ? !bytes.isReleased() && bytes.isReadable() : tail.isLastReader();
        }
    }

    /** Throws if the caller, who is about to add a last reader, has lost a race with the peer. */
    void checkNoInputWasMissed() {
        if (lostInput && !channel.loop.inEventLoop() && channel.isOpen()) {
            throw missedInput();
        }
    }

    void removeAll() {
        boolean hasQueuedEdits;
        synchronized (this) {
            closed = true;
            declared = List.of();
            hasQueuedEdits = firstUnlinked != null;
        }
        for (Edit edit; hasQueuedEdits && (edit = nextEdit()) != null; ) {
            finish(edit);
        }
        unlinkAll();
    }

    /** The usual edit, which each new channel makes: on the loop, with nothing to wait for. Returns null otherwise. */
    private @Nullable HandlerContext tryAppend(ChannelHandler handler) {
        if (!channel.loop.inEventLoop() || channel.inboxIfAny() != null || handler instanceof Stage || lostInput) {
            return null;
        }
        synchronized (this) {
            if (declared != null) {
                return null;
            }
            HandlerTraits.claim(handler);
            HandlerContext added = numbered(handler);
            splice(tail.previous, added);
            return added;
        }
    }

    /** Call it under the lock. */
    private List<HandlerContext> declared() {
        if (declared == null) {
            declared = new ArrayList<>(2);
            for (HandlerContext context = head.next; context != tail; context = context.next) {
                declared.add(context);
            }
        }
        return declared;
    }

    private ChannelPipeline addNamed(IntSupplier position, boolean removes, String name, ChannelHandler handler) {
        return edit(
                position, removes, Objects.requireNonNull(name, "name"), Objects.requireNonNull(handler, "handler"));
    }

    private ChannelPipeline edit(
            IntSupplier position, boolean removes, @Nullable String name, @Nullable ChannelHandler handler) {
        if (channel.loop.inEventLoop()) {
            channel.output.catchUp();
        }
        Edit edit = declare(position, removes, name, handler);
        if (edit != null && !edit.queued) {
            link(edit);
        } else if (edit != null) {
            channel.onLoop(() -> {
                for (Edit next; !edit.linked && (next = nextEdit()) != null; ) {
                    finish(next);
                }
            });
        }
        return this;
    }

    private synchronized @Nullable Edit declare(
            IntSupplier locate, boolean removes, @Nullable String name, @Nullable ChannelHandler handler) {
        if (closed) {
            return null;
        }
        int position = locate.getAsInt();
        HandlerContext removed = removes ? declared().get(position) : null;
        HandlerContext added = null;
        boolean addsLastReader = handler != null
                && (lostInput || !channel.loop.inEventLoop())
                && reads(handler)
                && !hasReaderFrom(position + (removes ? 1 : 0));
        if (addsLastReader) {
            checkNoInputWasMissed();
            // The loop knows what has been read, so a handler that it adds is meant to start from here.
            if (channel.loop.inEventLoop()) {
                lostInput = false;
            }
        }
        if (handler != null) {
            if (name != null
                    && find(context -> context != removed && context.name().equals(name)) >= 0) {
                throw new IllegalArgumentException("The pipeline already has a handler named " + name);
            }
            HandlerTraits.claim(handler);
            hasNumberedGivenName |= name != null && name.indexOf('#') >= 0;
            added = name != null
                    ? new HandlerContext(channel, name, 0, handler, HandlerTraits.of(handler))
                    : numbered(handler);
            declared().add(position, added);
        }
        declared().remove(removed);
        if (removed != null && removed.handler instanceof Stage stage) {
            stage.leaving = true;
        }
        var edit = new Edit(position == 0 ? head : declared().get(position - 1), removed, added);
        // On the loop an edit is made at once, unless others are ahead of it or a stage has to know of it.
        edit.queued = firstUnlinked != null
                || !channel.loop.inEventLoop()
                || channel.input.stages != null
                || handler instanceof Stage;
        if (!edit.queued) {
            return edit;
        }
        if (added != null) {
            // It can be found, and used, before the loop has linked it.
            added.previous = edit.after;
            added.next = position + 1 < declared().size() ? declared().get(position + 1) : tail;
        }
        edit.racesWithInput = addsLastReader && !channel.loop.inEventLoop();
        if (lastUnlinked == null) {
            firstUnlinked = edit;
        } else {
            lastUnlinked.next = edit;
        }
        lastUnlinked = edit;
        countEdits(1);
        return edit;
    }

    private synchronized @Nullable Edit nextEdit() {
        Edit first = firstUnlinked;
        firstUnlinked = first == null ? null : first.next;
        if (firstUnlinked == null) {
            lastUnlinked = null;
        }
        return first;
    }

    private synchronized void countEdits(int change) {
        unfinishedEdits += change;
    }

    private void finish(Edit edit) {
        if (edit.racesWithInput && lostInput && channel.isOpen()) {
            channel.lifecycle.abort(missedInput());
        }
        link(edit);
        countEdits(-1);
    }

    private void link(Edit edit) {
        edit.linked = true;
        if (edit.removed != null) {
            unlink(edit.after, edit.removed, edit.added);
        } else {
            insert(edit.after, Objects.requireNonNull(edit.added));
        }
    }

    private boolean hasReaderFrom(int position) {
        for (int i = position; i < declared().size(); i++) {
            if (reads(declared().get(i).handler)) {
                return true;
            }
        }
        return false;
    }

    private static boolean reads(ChannelHandler handler) {
        return HandlerTraits.of(handler instanceof Stage stage ? stage.handler : handler)
                .overrides(HandlerTraits.READ);
    }

    private IllegalStateException missedInput() {
        return new IllegalStateException(channel + " has thrown away input that came before its handler or link."
                + " Add that in the initializer or on the channel's loop, or pause reads from the initializer on.");
    }

    private HandlerContext numbered(ChannelHandler handler) {
        var context = new HandlerContext(channel, null, generatedNames++, handler, HandlerTraits.of(handler));
        boolean taken = hasNumberedGivenName && find(other -> other.name().equals(context.name())) >= 0;
        return taken ? numbered(handler) : context;
    }

    private int positionOf(String name) {
        return require(find(context -> context.name().equals(name)), name);
    }

    private int require(int position, Object sought) {
        if (position < 0) {
            throw new NoSuchElementException("No handler " + sought + " among " + names());
        }
        return position;
    }

    private int find(ChannelHandler handler) {
        return find(context -> context.handler == handler || context.ownHandler() == handler);
    }

    private int find(Predicate<HandlerContext> test) {
        for (int i = 0; i < declared().size(); i++) {
            if (test.test(declared().get(i))) {
                return i;
            }
        }
        return -1;
    }

    /** Takes out the context after another, or puts one there, or both. */
    private static final class Edit {
        final HandlerContext after;
        final @Nullable HandlerContext removed;
        final @Nullable HandlerContext added;
        boolean queued;
        boolean linked;
        boolean racesWithInput;

        @Nullable
        Edit next;

        Edit(HandlerContext after, @Nullable HandlerContext removed, @Nullable HandlerContext added) {
            this.after = after;
            this.removed = removed;
            this.added = added;
        }
    }
}
