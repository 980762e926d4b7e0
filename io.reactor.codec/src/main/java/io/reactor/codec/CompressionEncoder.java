package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.WritePromises;
import io.reactor.codec.internal.Compressor;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a {@link Compressor} in a pipeline. A write is done when the output of the flush after it has been sent. */
final class CompressionEncoder extends ChannelHandler {
    private final Compressor compressor;
    private final List<Promise<Channel>> heldPromises = new ArrayList<>(0);
    private boolean holdsUnwatchedWrite;
    private boolean ended;
    private boolean endReported;

    CompressionEncoder(Compressor compressor) {
        this.compressor = compressor;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws ClosedChannelException {
        if (!(message instanceof Buffer bytes)) {
            passOnHeld(ctx);
            ctx.write(message, promise);
        } else if (ended) {
            bytes.release();
            refuse(promise);
        } else {
            compress(ctx, bytes);
            if (promise != null) {
                heldPromises.add(promise);
            } else {
                holdsUnwatchedWrite = true;
            }
            ctx.setHeldWriteBytes(compressor.heldBytes());
        }
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
        passOnHeld(ctx);
        ctx.flush();
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        endStream(ctx);
        ctx.shutdownOutput();
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        endStream(ctx);
        ctx.close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        try (compressor) {
            endStream(ctx);
        } catch (Throwable e) {
            // Later writes would land in the middle of the stream.
            ctx.channel().abort();
            throw e;
        } finally {
            if (!heldPromises.isEmpty()) {
                // The channel is closed, and fails this write with the cause.
                holdsUnwatchedWrite = false;
                passOn(ctx, null);
            }
        }
    }

    private void compress(ChannelHandlerContext ctx, Buffer bytes) {
        try (bytes) {
            for (Buffer piece; (piece = compressor.compress(bytes, ctx.allocator())) != null; ) {
                ctx.write(piece, null);
            }
        } catch (Throwable e) {
            // Part of the message may be in the stream, which must not then get a valid end.
            ended = true;
            ctx.channel().abort();
            throw e;
        }
    }

    /** Like the channel, it reports only the first of the unwatched writes that come too late. */
    private void refuse(@Nullable Promise<Channel> promise) throws ClosedChannelException {
        if (promise != null || !endReported) {
            endReported |= promise == null;
            throw new ClosedChannelException();
        }
    }

    private void passOnHeld(ChannelHandlerContext ctx) {
        if (!ended && (holdsUnwatchedWrite || !heldPromises.isEmpty())) {
            passOn(ctx, compressor.flush(ctx.allocator()));
        }
    }

    private void endStream(ChannelHandlerContext ctx) {
        if (!ended && ctx.channel().isOpen()) {
            ended = true;
            passOn(ctx, compressor.finish(ctx.allocator()));
        }
    }

    private void passOn(ChannelHandlerContext ctx, @Nullable Buffer piece) {
        Promise<Channel> promise = heldPromises.isEmpty() ? null : joinHeldPromises(ctx);
        holdsUnwatchedWrite = false;
        ctx.setHeldWriteBytes(0);
        if (piece != null || promise != null) {
            ctx.write(piece != null ? piece : Buffer.wrap(new byte[0]), promise);
        }
    }

    private Promise<Channel> joinHeldPromises(ChannelHandlerContext ctx) {
        if (holdsUnwatchedWrite) {
            Promise<Channel> unwatched = ctx.eventLoop().newPromise();
            unwatched.addListener(sent -> {
                Throwable failure = sent.cause();
                if (failure != null) {
                    ctx.fireExceptionCaught(failure);
                }
            });
            heldPromises.add(unwatched);
        }
        Promise<Channel> joined = WritePromises.join(ctx.channel(), List.copyOf(heldPromises));
        heldPromises.clear();
        return joined;
    }
}
