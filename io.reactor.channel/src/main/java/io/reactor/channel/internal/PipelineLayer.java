package io.reactor.channel.internal;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.Layer;
import io.reactor.channel.spi.WriteRoom;
import org.jspecify.annotations.Nullable;

/** What the channel does for a layer, such as TLS, at one place in its pipeline. */
public final class PipelineLayer implements Layer {
    private final HandlerContext place;
    private final DefaultChannel channel;

    PipelineLayer(HandlerContext place) {
        this.place = place;
        this.channel = place.channel();
    }

    public static @Nullable Layer of(ChannelHandlerContext ctx) {
        return ctx instanceof HandlerContext place ? new PipelineLayer(place) : null;
    }

    @Override
    public @Nullable String laterHolderOfInput() {
        for (HandlerContext context = place; context != context.next; context = context.next) {
            if (context != place && context.handler.hasUnreadInput()) {
                return context.name();
            }
            HandlerContext leaver = Leavers.withInputAfter(channel, context);
            if (leaver != null) {
                return leaver.name();
            }
        }
        return null;
    }

    @Override
    public @Nullable String laterReader() {
        for (HandlerContext context = place.next; context != channel.pipeline.tail; context = context.next) {
            if (context.readsMessages()) {
                return context.name();
            }
        }
        return null;
    }

    @Override
    public boolean missedEndOfInput() {
        return channel.input.hasDeliveredEnd() && !place.anyEarlier(context -> context.handler.hasUnreadInput());
    }

    @Override
    public boolean readThroughPauses() {
        if (place.anyEarlier(HandlerContext::holdsInput)) {
            return false;
        }
        channel.input.readThroughPauses(true);
        return true;
    }

    @Override
    public void obeyPauses() {
        channel.input.readThroughPauses(false);
    }

    @Override
    public void keepsPeerWaiting(boolean waiting) {
        if (channel.parent() instanceof DefaultChannel listener && listener.input.acceptor != null) {
            if (waiting) {
                listener.input.acceptor.childKeptWaiting(listener);
            } else {
                listener.input.acceptor.childServed(listener);
            }
        }
    }

    @Override
    public void endInput() {
        channel.input.endAt(place);
    }

    @Override
    public void tookBytes() {
        channel.output.noteBytesTaken();
    }

    @Override
    public void enforceWriteLimit() {
        channel.output.enforceLimitBetweenCalls();
    }

    @Override
    public void lendWriteRoom(WriteRoom room) {
        channel.pipeline.writeRoom = room;
    }
}
