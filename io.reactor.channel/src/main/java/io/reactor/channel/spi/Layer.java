package io.reactor.channel.spi;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.internal.PipelineLayer;
import org.jspecify.annotations.Nullable;

/**
 * For a handler that carries one stream inside another, as TLS does, and so has to do part of the socket's job.
 */
public interface Layer {
    /** Returns null for a handler that does not run on the loop. */
    static @Nullable Layer of(ChannelHandlerContext ctx) {
        return PipelineLayer.of(ctx);
    }

    /** Returns the name of a handler that has input which would reach the application without passing this one. */
    @Nullable
    String laterHolderOfInput();

    /** Returns the name of the first handler after this one that reads messages, if there is one. */
    @Nullable
    String laterReader();

    /** Returns whether the end of input went by before this handler came. */
    boolean missedEndOfInput();

    /**
     * Has input come to this handler whatever pauses there are, until {@link #obeyPauses}. It must pass none of it on.
     *
     * @return false, having done nothing, if an earlier handler would hold that input back
     */
    boolean readThroughPauses();

    /** Undoes a {@link #readThroughPauses} that returned true. */
    void obeyPauses();

    /**
     * Says that the connection has begun, or has ceased, to wait for this side before it can be used. Its listener stops
     * accepting while many do. The calls must alternate, and end with false.
     */
    void keepsPeerWaiting(boolean waiting);

    /** Passes on the end of input, and has the channel count it as the peer's, even if the socket stays open. */
    void endInput();

    /** Says that this handler has kept bytes of the write under way, so that its failure would leave half a message. */
    void tookBytes();

    /** Aborts the channel if it is over its write limit, which only the application's writes are checked against. */
    void enforceWriteLimit();

    /** Lets the next handler that writes {@linkplain CodecContext#reserve reserve} bytes here, instead of writing them to this handler. */
    void lendWriteRoom(WriteRoom room);
}
