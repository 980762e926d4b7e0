package io.reactor.http.internal.exchange;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import java.util.function.Consumer;

/** A client's connection, in either version, as something that carries each exchange on a channel of its own. */
public interface StreamSource {
    boolean hasRoom();

    /** Returns whether it will never take another stream. */
    boolean isSpent();

    Channel open(ChannelHandler codec, Consumer<ChannelPipeline> handlers);
}
