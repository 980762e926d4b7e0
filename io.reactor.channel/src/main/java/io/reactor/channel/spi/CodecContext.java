package io.reactor.channel.spi;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/** Shortcuts for the library's own codecs, on the loop. Every handler context is one of these. */
public interface CodecContext extends ChannelHandlerContext {
    /**
     * Returns a buffer to append exactly this many bytes to, inside a handler's {@code write}. If no other handler needs
     * to see them it is the outbound queue's own, which saves a buffer and a copy. The caller must not fail before
     * {@link #commit}, nor do anything else with the buffer.
     */
    Buffer reserve(int bytes);

    /** Writes what was appended to the reserved buffer. */
    void commit(Buffer reserved, @Nullable Promise<Channel> promise);

    /** Returns the handler that a write from inside this handler's {@code write} goes straight to, if that is certain. */
    default @Nullable ChannelHandler nextWriter() {
        return null;
    }

    /**
     * Runs the task as if inside this handler's {@code write}: what other threads have written goes first, and nothing of
     * theirs comes between the task's decision and its writes.
     */
    void runAsWrite(Runnable task);

    /** Says that this handler will close the channel soon, so that no pool lends it again meanwhile. */
    void announceClose();

    /** States how much memory this handler's unfinished input keeps from the pool. */
    void setPinnedInputBytes(long bytes);
}
