package io.reactor.channel;

import io.reactor.base.Future;

/**
 * What can be asked of a channel. On a {@link Channel}, an operation enters the pipeline at its tail. On a
 * {@link ChannelHandlerContext}, it goes to the handlers before that one. Callable from any thread: the calls of one
 * thread, and calls that happen before one another, take effect in order. What handlers do in answer to
 * another thread's call counts as part of that call.
 */
public interface ChannelOperations {
    /**
     * Queues a message, which the caller no longer owns, whatever happens. The loop flushes by itself. If the write
     * fails, the cause goes to {@link ChannelHandler#exceptionCaught}.
     *
     * @throws IllegalStateException if the message was released
     */
    void write(Object message);

    /**
     * As {@link #write}, with a future that succeeds when the system has taken the whole message, and gets the cause if
     * it fails. It cannot be cancelled.
     */
    Future<Channel> writeWithFuture(Object message);

    /** Sends what is queued now, rather than later in this turn of the loop. */
    void flush();

    /** Sends what is queued and then ends the output. Input goes on; when it has ended too, the channel closes. */
    Future<Channel> shutdownOutput();

    /**
     * Closes gracefully: delivers no more input, sends what is queued, and lingers so that the peer gets it.
     *
     * @return {@link Channel#closeFuture()}
     * @see ChannelOption#CLOSE_TIMEOUT
     */
    Future<Channel> close();

    /**
     * Holds back input, in the socket and in decoders, until the returned pause and all others are resumed. Called on
     * the loop, it takes effect before the next message.
     */
    ReadPause pauseReads();
}
