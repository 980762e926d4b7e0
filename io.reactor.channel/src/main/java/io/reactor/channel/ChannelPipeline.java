package io.reactor.channel;

import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A channel's handlers, in order. Inbound events run from the first to the last, and outbound operations from the last
 * to the first.
 *
 * <p>Any thread may edit it. An edit is checked, and shows in {@link #names()} and {@link #get}, at once; from another
 * thread it takes effect on the loop, in order with that thread's writes. Once the channel has closed, edits do nothing.
 * Edits throw {@link IllegalArgumentException} for a name that is taken or a stateful handler that was added before,
 * and {@link NoSuchElementException} for a name or handler that is not here.
 *
 * <p>A handler that another thread adds gets all that arrives after that call. If it would be the last to read, and the
 * connection has already thrown input away for lack of one, the edit throws {@link IllegalStateException}. If that happens
 * while the edit is on its way to the loop, the connection is aborted with the same error.
 */
public interface ChannelPipeline {
    /** Returns the channel. */
    Channel channel();

    /** Adds the handlers at the head, in the order given, with generated names. */
    ChannelPipeline addFirst(ChannelHandler... handlers);

    /** Adds a named handler at the head. */
    ChannelPipeline addFirst(String name, ChannelHandler handler);

    /** Adds the handlers at the tail, in the order given, with generated names. */
    ChannelPipeline addLast(ChannelHandler... handlers);

    /** Adds a named handler at the tail. */
    ChannelPipeline addLast(String name, ChannelHandler handler);

    /** Adds a named handler just before another. */
    ChannelPipeline addBefore(String existingName, String name, ChannelHandler handler);

    /** Adds a named handler just after another. */
    ChannelPipeline addAfter(String existingName, String name, ChannelHandler handler);

    /** Puts a named handler in the place of another. Input that the old one still passes on goes to the new one. */
    ChannelPipeline replace(String existingName, String name, ChannelHandler handler);

    /** Removes the handler with this name. */
    ChannelPipeline remove(String name);

    /** Removes the handler. */
    ChannelPipeline remove(ChannelHandler handler);

    /** Returns the handler with this name, or null. */
    @Nullable
    ChannelHandler get(String name);

    /** Returns the first handler of this type, or null. */
    <T extends ChannelHandler> @Nullable T get(Class<T> type);

    /**
     * Returns the handler's place, or null if it is not here. That gives its name, and a point from which to write past the
     * later handlers or to fire events at them. For a handler that runs {@linkplain ChannelHandler#onExecutor on an
     * executor}, such calls do not wait for what it has yet to pass on.
     */
    @Nullable
    ChannelHandlerContext context(ChannelHandler handler);

    /** As {@link #context(ChannelHandler)}, for the handler with this name. */
    @Nullable
    ChannelHandlerContext context(String name);

    /** Returns the names, from head to tail. */
    List<String> names();

    /**
     * Hands a message to the first handler, as if it had been received. The caller no longer owns it. From any thread.
     */
    void fireChannelRead(Object message);

    /** Hands an event to the first handler. The caller no longer owns it. From any thread. */
    void fireUserEventTriggered(Object event);

    /** Hands an error to the first handler. From any thread. */
    void fireExceptionCaught(Throwable cause);
}
