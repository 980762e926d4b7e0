package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.http.HttpMessage;
import org.jspecify.annotations.Nullable;

/** What carries an {@link Exchange}'s messages: an HTTP/1.1 connection, or one stream of several. */
public interface Wire {
    /**
     * Takes over a message that obeys all the rules of HTTP. A whole one has its {@code Content-Length} if it needs one,
     * and no trailers. A streamed one is followed by buffers and files that add up to any length it declares, and an end.
     */
    void send(Object message, @Nullable Promise<Channel> promise);

    /** Hands over the body of the head that is being received, if it has a declared length and all of it is at hand. */
    default @Nullable Buffer takeCompleteBody() {
        return null;
    }

    /** The last part of a request, or of a final response, has been sent. */
    default void outgoingEnded() {}

    /** A message whose body has been gathered is about to be delivered. */
    default void gathered(HttpMessage whole) {}

    /** The last part of a request, or of a final response, is about to be delivered. */
    default void incomingEnded() {}
}
