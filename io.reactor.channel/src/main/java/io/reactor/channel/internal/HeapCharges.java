package io.reactor.channel.internal;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.HeapUse;

/** The part of {@link HeapUse} that needs the insides of channels. */
public final class HeapCharges {
    private HeapCharges() {}

    public static void addUpkeep(ChannelHandlerContext ctx, int bytes) {
        if (ctx instanceof HandlerContext && ctx.channel() instanceof DefaultChannel channel) {
            channel.chargeHeap(bytes, channel.heldHeapBytes);
        }
    }

    public static void setHeld(ChannelHandlerContext ctx, int bytes) {
        if (ctx instanceof HandlerContext
                && ctx.channel() instanceof DefaultChannel channel
                && channel.heldHeapBytes != bytes) {
            channel.chargeHeap(0, bytes);
        }
    }
}
