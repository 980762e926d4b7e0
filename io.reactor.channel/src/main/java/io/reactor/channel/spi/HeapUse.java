package io.reactor.channel.spi;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.internal.HandlerContext;

/**
 * Lets the library's codecs say roughly how much heap a peer makes them use, so that peers together cannot exhaust it.
 * Charges end when the channel does. A handler that does not run on the loop is not charged.
 */
public final class HeapUse {
    private HeapUse() {}

    /** Adds to what the channel costs just by being open. Listeners stop accepting when that fills the heap. */
    public static void addUpkeep(ChannelHandlerContext ctx, int bytes) {
        if (ctx instanceof HandlerContext onLoop) {
            onLoop.channel().addHeapUpkeep(bytes);
        }
    }

    /** As {@link #addUpkeep}, but adds nothing and returns false if the heap has no room for more connections. */
    public static boolean tryAddUpkeep(ChannelHandlerContext ctx, int bytes) {
        return ctx instanceof HandlerContext onLoop && onLoop.channel().tryAddHeapUpkeep(bytes);
    }

    /**
     * States what is held for a handshake or a message that is unfinished, for which the channel may be closed when the
     * heap runs short. There is one figure for each channel, since its codecs do such work one after another.
     */
    public static void setHeld(ChannelHandlerContext ctx, int bytes) {
        if (ctx instanceof HandlerContext onLoop) {
            onLoop.channel().setHeldHeap(bytes);
        }
    }
}
