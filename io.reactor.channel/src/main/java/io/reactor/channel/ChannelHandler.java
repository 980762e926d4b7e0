package io.reactor.channel;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.Promise;
import io.reactor.channel.internal.HandlerTraits;
import io.reactor.channel.internal.Stage;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A step in a pipeline. Override what it cares about; everything else passes through at no cost. All methods run on the
 * channel's loop, unless it is added through {@link #onExecutor}. What an inbound method throws goes to this handler's
 * {@link #exceptionCaught}; what an outbound method throws fails that operation.
 *
 * <p>The four questions are asked elsewhere: {@link #isSharable} on the thread that adds the handler, and
 * {@link #passesTransfer}, {@link #framesWrites} and {@link #hasUnreadInput} on the loop even for one on an executor.
 *
 * <p>A channel's life is {@link #handlerAdded}, {@link #channelRegistered}, {@link #channelActive},
 * {@link #channelInactive}, {@link #channelUnregistered}, {@link #handlerRemoved}, however it ends. One that never
 * connects skips active and inactive.
 *
 * <p>A method that gets a message owns it, and must hand it on or release it. {@link #onRead} and {@link TypedHandler}
 * do the releasing.
 */
public abstract class ChannelHandler {
    @SuppressWarnings("UnusedVariable") // Set by the pipeline, through a variable handle.
    private volatile boolean added;

    /** Makes a handler that passes everything on. */
    protected ChannelHandler() {}

    /** Returns a sharable handler that gives every message to the callback, under the rules of {@link TypedHandler}. */
    public static ChannelHandler onRead(ReadCallback<Object> callback) {
        return onRead(Object.class, callback);
    }

    /** As {@link #onRead(ReadCallback)} for messages of one type. Others pass on. */
    public static <T> ChannelHandler onRead(Class<T> type, ReadCallback<? super T> callback) {
        return new OnRead<T>(type, callback);
    }

    /**
     * Returns a handler, for one channel, that runs the given one on an executor, where it may block. Its calls come one at
     * a time and in order. While it is behind by more than the high water mark, the channel stops reading. Of an
     * {@link EventExecutorGroup}, a channel keeps to one member. If the executor refuses a task, the channel is aborted.
     *
     * <p>Later handlers hear of the channel's state (registered, active, writability, inactive) at once, whatever this one
     * does, and {@link Channel#closeFuture()} does not wait for it. Only a pause from its own context holds back the
     * messages that are already on their way to it. It is for connections and UDP sockets, and not for handlers that
     * set timers on the loop, as those of TLS and HTTP do.
     */
    public static ChannelHandler onExecutor(Executor executor, ChannelHandler handler) {
        return new Stage(executor, Objects.requireNonNull(handler, "handler"));
    }

    /**
     * Returns whether this instance may be added more than once. By default that is so if its classes declare no
     * instance fields but final ones of type {@code Class}. Override it for a handler whose fields are safe to share
     * between channels and threads.
     */
    public boolean isSharable() {
        return HandlerTraits.of(this).isStateless();
    }

    /**
     * Returns whether {@link #write} may be given this {@link Transfer} as it is, to pass on, because it has no need to see the
     * bytes. By default it gets them as buffers instead. This call does not own the transfer.
     */
    public boolean passesTransfer(Transfer transfer) {
        return false;
    }

    /**
     * Returns whether each buffer that {@link #write} is given becomes one message to the peer. The write of a
     * {@link Transfer} that would reach such a handler as several buffers fails instead.
     */
    public boolean framesWrites() {
        return false;
    }

    /**
     * Returns whether this handler has input that it has not passed on or handled yet. A switch of protocol, such as
     * StartTLS, is refused while any handler does.
     */
    public boolean hasUnreadInput() {
        return false;
    }

    /** The handler is now in the pipeline. If this throws, the channel is aborted. */
    public void handlerAdded(ChannelHandlerContext ctx) throws Exception {}

    /** The handler has left the pipeline. It must hand on or release what it holds, and settle held promises. */
    public void handlerRemoved(ChannelHandlerContext ctx) throws Exception {}

    /** The channel is on its loop. */
    public void channelRegistered(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelRegistered();
    }

    /** The channel is connected, or listening. */
    public void channelActive(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelActive();
    }

    /**
     * A message arrived, and this handler now owns it. On a listener it is the accepted {@link Channel}, not yet
     * started, which is closed unless it has been passed on by the time this returns.
     */
    public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
        ctx.fireChannelRead(message);
    }

    /** A batch of messages is over. What was written is flushed soon after. */
    public void channelReadComplete(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelReadComplete();
    }

    /**
     * The last pause was lifted, so a handler that held messages back passes them on now, until
     * {@link ChannelHandlerContext#isReadPaused()}. Every handler gets this call, the last first; it is not passed on.
     */
    public void channelReadResumed(ChannelHandlerContext ctx) throws Exception {}

    /** The peer will send no more. If this reaches the tail the channel closes gracefully; keep it to go on writing. */
    public void channelInputEnded(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelInputEnded();
    }

    /** {@link Channel#isWritable()} has changed. */
    public void channelWritabilityChanged(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelWritabilityChanged();
    }

    /**
     * An event from the application, another handler or the library ({@link ChannelEvent}). It is owned as a message
     * is.
     */
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
        ctx.fireUserEventTriggered(event);
    }

    /** Something failed. If this reaches the tail it is logged, and a connection closes; a listener stays open. */
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) throws Exception {
        ctx.fireExceptionCaught(cause);
    }

    /** The connection or listener is closed. */
    public void channelInactive(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelInactive();
    }

    /** The channel has left its loop. */
    public void channelUnregistered(ChannelHandlerContext ctx) throws Exception {
        ctx.fireChannelUnregistered();
    }

    /** A listener is about to bind. */
    public void bind(ChannelHandlerContext ctx, SocketAddress local, Promise<Channel> promise) throws Exception {
        ctx.bind(local, promise);
    }

    /** A client is about to connect. A host name has not been looked up yet. */
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise)
            throws Exception {
        ctx.connect(remote, local, promise);
    }

    /**
     * A message is on its way out, and this handler now owns it, even if it throws. The promise, null if nobody is
     * watching, goes with the last part that is passed on.
     */
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) throws Exception {
        ctx.write(message, promise);
    }

    /** Written messages should go out now, including any that this handler holds. */
    public void flush(ChannelHandlerContext ctx) throws Exception {
        ctx.flush();
    }

    /** Output is about to end. A flush came first. */
    public void shutdownOutput(ChannelHandlerContext ctx) throws Exception {
        ctx.shutdownOutput();
    }

    /** A graceful close was asked for. A flush came first. */
    public void close(ChannelHandlerContext ctx) throws Exception {
        ctx.close();
    }

    /**
     * Takes one message, on its handler's thread.
     *
     * @param <T> the type of the message
     */
    @FunctionalInterface
    public interface ReadCallback<T> {
        /** Need not release the message: see {@link TypedHandler#messageReceived}. */
        void accept(ChannelHandlerContext ctx, T message) throws Exception;
    }
}
