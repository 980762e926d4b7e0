package io.reactor.channel;

import io.reactor.base.Promise;
import io.reactor.buffer.BufferAllocator;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A handler's place in a pipeline. The {@code fire} methods pass an event, and the ownership of its message, to the next
 * handler. All methods are callable from any thread unless they say otherwise, and go on working after removal:
 * the context then stands just after the handler that came before it, or that handler's replacement.
 */
public interface ChannelHandlerContext extends ChannelOperations {
    /** Returns the channel. */
    Channel channel();

    /** Returns the channel's pipeline. */
    default ChannelPipeline pipeline() {
        return channel().pipeline();
    }

    /** Returns the channel's loop. */
    default EventLoop eventLoop() {
        return channel().eventLoop();
    }

    /** Returns the channel's allocator. */
    default BufferAllocator allocator() {
        return channel().allocator();
    }

    /** Returns the handler's name in the pipeline. */
    String name();

    /** Passes on {@link ChannelHandler#channelRegistered}. */
    void fireChannelRegistered();

    /** Passes on {@link ChannelHandler#channelActive}. */
    void fireChannelActive();

    /** Passes on {@link ChannelHandler#channelRead}. The caller no longer owns the message. */
    void fireChannelRead(Object message);

    /** Passes on {@link ChannelHandler#channelReadComplete}. */
    void fireChannelReadComplete();

    /** Passes on {@link ChannelHandler#channelInputEnded}. */
    void fireChannelInputEnded();

    /** Passes on {@link ChannelHandler#channelWritabilityChanged}. */
    void fireChannelWritabilityChanged();

    /** Passes on {@link ChannelHandler#userEventTriggered}. */
    void fireUserEventTriggered(Object event);

    /** Passes on {@link ChannelHandler#exceptionCaught}. */
    void fireExceptionCaught(Throwable cause);

    /** Passes on {@link ChannelHandler#channelInactive}. */
    void fireChannelInactive();

    /** Passes on {@link ChannelHandler#channelUnregistered}. */
    void fireChannelUnregistered();

    /** Passes on {@link ChannelHandler#bind}. */
    void bind(SocketAddress local, Promise<Channel> promise);

    /** Passes on {@link ChannelHandler#connect}. */
    void connect(SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise);

    /** Passes on {@link ChannelHandler#write}. The caller no longer owns the message, whatever happens. */
    void write(Object message, @Nullable Promise<Channel> promise);

    /**
     * Returns whether a handler that turns input into messages should hold them back, because reads are paused or the
     * channel is closing. Only meaningful on the loop.
     */
    boolean isReadPaused();

    /** States how many written bytes this handler is holding back, so that they count towards writability. */
    void setHeldWriteBytes(long bytes);
}
