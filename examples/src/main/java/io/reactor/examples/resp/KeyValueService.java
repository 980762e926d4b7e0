package io.reactor.examples.resp;

import io.reactor.channel.ChannelPipeline;

/** One store of keys and values, served over the Redis protocol. */
public final class KeyValueService {
    private final Store store;

    /** Makes an empty store, which refuses writes that would take it past this size. */
    public KeyValueService(long limitBytes) {
        store = new Store(limitBytes);
    }

    /** Adds the handlers for one connection. */
    public void serve(ChannelPipeline pipeline) {
        pipeline.addLast(new CommandDecoder(), new ReplyEncoder(), new CommandHandler(store));
    }
}
