package io.reactor.http.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.MessageSize;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Writes that wait in a handler for the answer to its handshake. They count towards writability meanwhile. */
public final class HeldWrites {
    private record Write(Object message, @Nullable Promise<Channel> promise) {}

    private final ArrayDeque<Write> writes = new ArrayDeque<>(2);
    private long bytes;

    /** Releases a message that will never be sent, and tells whoever watches it. No cause stands for a close. */
    public static void drop(Object message, @Nullable Promise<Channel> promise, @Nullable Throwable cause) {
        Ownership.discard(message);
        if (promise != null) {
            promise.tryFailure(cause != null ? cause : new ClosedChannelException());
        }
    }

    public boolean isEmpty() {
        return writes.isEmpty();
    }

    public void add(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        writes.addLast(new Write(message, promise));
        bytes += MessageSize.charged(message);
        ctx.setHeldWriteBytes(bytes);
    }

    /** Listeners and other threads may write meanwhile. Keep adding their writes, so that they stay behind the rest. */
    public void passOn(ChannelHandlerContext ctx) {
        for (Write next; (next = writes.pollFirst()) != null; ) {
            bytes -= MessageSize.charged(next.message);
            ctx.setHeldWriteBytes(bytes);
            ctx.write(next.message, next.promise);
        }
    }

    /** For a handler that has left the pipeline. */
    public void dropAll(@Nullable Throwable cause) {
        for (Write next; (next = writes.pollFirst()) != null; ) {
            drop(next.message, next.promise, cause);
        }
    }
}
