package io.reactor.channel;

import io.reactor.base.Attributes;
import io.reactor.base.Future;
import io.reactor.buffer.BufferAllocator;
import java.net.SocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A connection or a listener, served by one event loop. Safe to use from any thread. Its futures run their listeners on
 * that loop. Only the library implements it; tests can use {@link io.reactor.channel.testing.EmbeddedChannel}.
 */
public interface Channel extends ChannelOperations {
    /** Returns the loop that runs this channel's handlers. */
    EventLoop eventLoop();

    /** Returns the handlers. */
    ChannelPipeline pipeline();

    /** Returns the allocator for buffers to write. */
    BufferAllocator allocator();

    /** Returns the application's values for this channel. */
    Attributes attributes();

    /** Returns the listener that accepted this channel, if one did. */
    @Nullable
    Channel parent();

    /**
     * Returns this end's address, also after closing.
     *
     * @throws IllegalStateException if the channel was never bound or connected
     */
    SocketAddress localAddress();

    /**
     * Returns the peer's address, also after closing, or null for a listener and before connecting. macOS also
     * forgets a peer that reset the connection before it was accepted.
     */
    @Nullable
    SocketAddress remoteAddress();

    /** Returns whether closing has not begun. */
    boolean isOpen();

    /** Returns whether the channel is connected or listening, and closing has not begun. */
    boolean isActive();

    /**
     * Returns whether a producer should go on writing. It turns false above the high water mark and true again at the
     * low one, and is false once output has ended. Bytes held by handlers, or on their way from other threads, count.
     */
    boolean isWritable();

    /** Returns a future that succeeds as soon as the channel is writable, and fails if output ends first. */
    Future<Channel> whenWritable();

    /** Returns the value that the option was given, or its default. */
    <T> T option(ChannelOption<T> option);

    /**
     * Changes an option on the live channel.
     *
     * @throws IllegalArgumentException if the value is out of range, or the option is not for this kind of channel
     */
    <T> Future<Channel> setOption(ChannelOption<T> option, T value);

    /** Closes at once, without asking the handlers: queued writes fail, and the peer sees a reset. */
    Future<Channel> abort();

    /**
     * Ends the channel once its work is done. A connection's handlers get {@link ChannelEvent#DRAIN}, and it goes on until
     * they or the peer close it. At the deadline it is closed, and a second later aborted. A listener accepts what waits in
     * its backlog, even beyond {@link ChannelOption#MAX_CONNECTIONS}, closes, and drains all its connections.
     *
     * <p>An accepted connection first reads what has arrived, and a new one gets up to half a second to send its first
     * request.
     *
     * @return a future that succeeds when all of them have closed
     */
    Future<Channel> drain(Duration deadline);

    /**
     * Relays between two connections, through a handler named "link" that is added last to each. What one reads the other
     * writes, and one reads only while the other is writable. The end of input is passed on as a half-close, a close as a
     * close, and a failure as a reset. A client may be linked before it has connected, and is best made on this channel's
     * loop.
     *
     * <p>As with any handler, what was read before it is added does not reach it. So link in the pipeline's initializer or
     * in a handler, or else {@linkplain #pauseReads pause} each channel from its start until this has returned.
     *
     * @return a future that succeeds when both have closed
     * @throws IllegalArgumentException if either is linked already, or is not a connection
     * @throws IllegalStateException if either has thrown input away, and the caller is not on that one's loop
     */
    Future<Channel> link(Channel other);

    /** Returns the error that has made the channel close, or null if it is open or was closed without one. */
    @Nullable
    Throwable closeCause();

    /**
     * Returns the future that succeeds, however the channel ended, once its socket is closed and its handlers removed.
     */
    Future<Channel> closeFuture();
}
