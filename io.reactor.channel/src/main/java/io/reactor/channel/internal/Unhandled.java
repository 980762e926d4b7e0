package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Ownership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;

/** What becomes of messages and errors that pass the last handler. */
public interface Unhandled {
    Unhandled BY_DEFAULT = new Unhandled() {};

    /** Takes ownership of the message. */
    default void message(DefaultChannel channel, Object message) {
        Logs.of(Unhandled.class).debug("No handler of {} took a {}", channel, message.getClass());
        Ownership.discard(message);
    }

    default void error(DefaultChannel channel, Throwable cause) {
        Logger log = Logs.of(Unhandled.class);
        // This is how a failure comes out of a future that was waited for, or of a stream of lines.
        boolean wraps = cause instanceof CompletionException
                || cause instanceof ExecutionException
                || cause instanceof UncheckedIOException;
        Throwable inner = wraps && cause.getCause() != null ? cause.getCause() : cause;
        boolean ofASocket = inner instanceof SocketException || inner instanceof ClosedChannelException;
        // While a connection still works, that socket is another one, such as a database's.
        boolean peerLeft = channel.kind == ChannelKind.DATAGRAM
                || (channel.kind != ChannelKind.LISTENER && !channel.takesWrites());
        if (ofASocket && peerLeft) {
            log.debug("{}: {}", channel, LogText.of(inner));
        } else if (inner instanceof IOException) {
            // The peer's doing, so a stack trace would say nothing.
            log.warn("{}: {}", channel, LogText.of(inner));
        } else {
            log.warn("No handler of {} took an error", channel, cause);
        }
    }
}
