package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import org.jspecify.annotations.Nullable;

/** A bind, connect, shutdown or close, on its way from one handler to the one before it. */
final class Operation {
    private final DefaultChannel channel;
    private final HandlerContext from;
    // Only a close has none.
    private final @Nullable Promise<Channel> promise;
    private final boolean endsOutput;
    private final HandlerContext.Event call;

    private Operation(
            DefaultChannel channel,
            HandlerContext from,
            @Nullable Promise<Channel> promise,
            boolean endsOutput,
            HandlerContext.Event call) {
        this.channel = channel;
        this.from = from;
        this.promise = promise;
        this.endsOutput = endsOutput;
        this.call = call;
    }

    static void open(DefaultChannel channel, HandlerContext from, Promise<Channel> promise, HandlerContext.Event call) {
        channel.onLoop(promise, new Operation(channel, from, promise, false, call)::start);
    }

    static Future<Channel> shutdownOutput(DefaultChannel channel, HandlerContext from) {
        Promise<Channel> promise = channel.output.shutDownFuture();
        channel.onLoop(promise, new Operation(channel, from, promise, true, ChannelHandler::shutdownOutput)::start);
        return promise;
    }

    static Future<Channel> close(DefaultChannel channel, HandlerContext from) {
        var close = new Operation(channel, from, null, true, ChannelHandler::close);
        channel.onLoop(() -> {
            Stages stages = channel.input.stages;
            if (stages == null || !stages.defersClose(from, close::start)) {
                close.start();
            }
        });
        return channel.closeFuture();
    }

    private void start() {
        boolean outermost = !channel.output.isInCall();
        channel.output.call(() -> pass(outermost));
    }

    private void pass(boolean outermost) {
        Output output = channel.output;
        if (endsOutput && !output.spools.isEmpty()) {
            // A handler that intercepts a close may still need input.
            if (promise == null && from.previousFor(HandlerTraits.CLOSE) == channel.pipeline.head) {
                channel.input.discardFromNowOn();
            }
            output.spools.getLast().holdEnd(promise == null, () -> pass(true));
            return;
        }
        // An operation that began further up may have written on its way here.
        if (endsOutput && (outermost || from.previousFor(HandlerTraits.OTHER).holdsOutput())) {
            from.passFlush();
        }
        HandlerContext target = from.previousFor(HandlerTraits.OTHER);
        try {
            call.deliver(target.handler, target);
        } catch (Throwable e) {
            if (promise == null) {
                channel.lifecycle.abort(e);
            } else {
                output.fail(promise, e);
            }
        }
    }
}
