package io.reactor.channel.spi;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import java.util.List;

/** For a handler that passes several writes on as one. */
public final class WritePromises {
    private WritePromises() {}

    /** Returns one promise that stands for all of these. It takes the list over. */
    public static Promise<Channel> join(Channel channel, List<Promise<Channel>> promises) {
        if (promises.size() == 1) {
            return promises.getFirst();
        }
        Promise<Channel> all = channel.eventLoop().newPromise();
        all.addListener(result -> {
            Throwable cause = result.cause();
            for (Promise<Channel> each : promises) {
                var _ = cause == null ? each.trySuccess(channel) : each.tryFailure(cause);
            }
        });
        return all;
    }
}
