package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns written messages of one type into bytes. Others pass through.
 *
 * @param <T> the type of the messages
 */
public abstract class Encoder<T> extends ChannelHandler {
    private static final int INITIAL_BYTES = 256;

    private final Class<T> type;

    /** Makes an encoder for messages of this type. */
    protected Encoder(Class<T> type) {
        this.type = Objects.requireNonNull(type, "type");
    }

    /**
     * Writes one message to {@code out}, which grows as needed, on the channel's loop or this handler's
     * {@linkplain #onExecutor executor}. Afterwards the message is released, unless it was kept or handed on. If this
     * throws, the write fails and nothing of it is sent.
     *
     * @param out an empty buffer that stays the encoder's: neither release it nor write it to a channel
     */
    protected abstract void encode(ChannelHandlerContext ctx, T message, Buffer out) throws Exception;

    @Override
    public final boolean passesTransfer(Transfer transfer) {
        return !type.isAssignableFrom(Buffer.class);
    }

    @Override
    public final void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws Exception {
        if (!type.isInstance(message)) {
            ctx.write(message, promise);
            return;
        }
        int mark = Ownership.mark(message);
        Buffer out = null;
        try {
            out = ctx.allocator().allocate(INITIAL_BYTES);
            encode(ctx, type.cast(message), out);
        } catch (Throwable e) {
            Ownership.discard(out);
            throw e;
        } finally {
            Ownership.releaseUnlessHandedOn(message, mark);
        }
        ctx.write(out, promise);
    }
}
