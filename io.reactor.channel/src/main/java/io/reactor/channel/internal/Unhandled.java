package io.reactor.channel.internal;

import io.reactor.base.internal.Ownership;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What becomes of messages and errors that pass the last handler. */
public interface Unhandled {
    Unhandled BY_DEFAULT = new Unhandled() {};

    /** Takes ownership of the message. */
    default void message(DefaultChannel channel, Object message) {
        LoggerFactory.getLogger(Unhandled.class).debug("No handler of {} took a {}", channel, message.getClass());
        Ownership.discard(message);
    }

    default void error(DefaultChannel channel, Throwable cause) {
        Logger log = LoggerFactory.getLogger(Unhandled.class);
        boolean peerLeft = cause instanceof SocketException || cause instanceof ClosedChannelException;
        if (peerLeft && channel.kind != ChannelKind.LISTENER) {
            log.debug("{}: {}", channel, cause.toString());
        } else if (cause instanceof IOException) {
            // The peer's doing, so a stack trace would say nothing.
            log.warn("{}: {}", channel, cause.toString());
        } else {
            log.warn("No handler of {} took an error", channel, cause);
        }
    }
}
