package io.reactor.channel;

import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Ownership;
import java.util.Objects;

/**
 * A handler for messages of one type, which passes others on and never needs to call {@code release}.
 *
 * @param <T> the type of the messages
 */
public abstract class TypedHandler<T> extends ChannelHandler {
    private final Class<T> type;

    /** Makes a handler for messages of this type. */
    protected TypedHandler(Class<T> type) {
        this.type = Objects.requireNonNull(type, "type");
    }

    /**
     * Takes one message, on the channel's loop or this handler's {@linkplain #onExecutor executor}. When this returns or
     * throws, the message is released, unless it was written, fired, released, or kept with
     * {@link ReferenceCounted#keep()}. Keep it before putting it in an object of your own.
     */
    protected abstract void messageReceived(ChannelHandlerContext ctx, T message) throws Exception;

    @Override
    public final void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
        if (!type.isInstance(message)) {
            ctx.fireChannelRead(message);
            return;
        }
        int mark = Ownership.mark(message);
        try {
            messageReceived(ctx, type.cast(message));
        } finally {
            Ownership.releaseUnlessHandedOn(message, mark);
        }
    }
}
