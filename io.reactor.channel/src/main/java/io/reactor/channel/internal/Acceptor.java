package io.reactor.channel.internal;

import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.spi.Endpoint;
import org.jspecify.annotations.Nullable;

/** Makes a listener's accepted sockets into channels, and starts those that its handlers let through. */
final class Acceptor implements Unhandled {
    private final EventLoopGroup workers;
    private final ChannelSpec children;
    private @Nullable DefaultChannel offered;

    Acceptor(EventLoopGroup workers, ChannelSpec children) {
        this.workers = workers;
        this.children = children;
    }

    Options childOptions() {
        return children.options;
    }

    void accept(DefaultChannel listener, Endpoint endpoint) {
        var child = new DefaultChannel(workers.next(), children, listener, BY_DEFAULT);
        child.lifecycle.adopt(endpoint);
        offered = child;
        listener.pipeline.fireChannelRead(child);
        boolean passedOn = offered == null;
        offered = null;
        child.loop.later(() -> {
            if (passedOn) {
                child.lifecycle.start(children);
            } else {
                child.lifecycle.refuse();
            }
        });
    }

    @Override
    public void message(DefaultChannel listener, Object message) {
        if (message == offered) {
            offered = null;
        } else {
            Unhandled.super.message(listener, message);
        }
    }
}
