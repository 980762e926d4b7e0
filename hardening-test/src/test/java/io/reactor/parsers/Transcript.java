package io.reactor.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.testing.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;

/** Runs handlers on some input, and notes what comes out of them and of their streams. */
final class Transcript {
    private static final Duration PAST_EVERY_TIMEOUT = Duration.ofMinutes(5);

    final List<String> messages = new ArrayList<>();
    private final List<Throwable> errors = new ArrayList<>();
    private final Predicate<Throwable> isDocumented;

    Transcript(Predicate<Throwable> isDocumented) {
        this.isDocumented = isDocumented;
    }

    /** Returns a handler for the end of a pipeline. */
    ChannelHandler errorTaker() {
        return new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                errors.add(cause);
            }
        };
    }

    Outcome run(Feed feed, ChannelHandler... handlers) {
        return run(feed::sendTo, handlers);
    }

    /** Fails on a leak, an undocumented error, a warning in the log, and a channel that outlasts its input. */
    Outcome run(Consumer<EmbeddedChannel> peer, ChannelHandler... handlers) {
        PrintStream usualLog = System.err;
        var log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        Throwable refusal;
        try (var embedded = new EmbeddedChannel(handlers)) {
            embedded.channel().pipeline().addLast(errorTaker());
            peer.accept(embedded);
            refusal = errors.isEmpty() ? null : errors.getFirst();
            embedded.endInput();
            embedded.advanceTime(PAST_EVERY_TIMEOUT);
            assertFalse(embedded.channel().isOpen(), "The channel is still open, long after its input ended");
        } finally {
            System.setErr(usualLog);
        }
        errors.forEach(this::requireDocumented);
        String logged = log.toString(UTF_8);
        assertFalse(logged.contains("] WARN ") || logged.contains("] ERROR "), logged);
        return new Outcome(messages, refusal, errors.isEmpty());
    }

    private void requireDocumented(Throwable error) {
        if (!isDocumented.test(error)) {
            throw new AssertionError("This error is not a documented one", error);
        }
        String message = error.getMessage();
        // The JDK's TLS engine quotes a peer's bytes as they are.
        if (!(error instanceof SSLException)
                && message != null
                && message.chars().anyMatch(c -> c == '\r' || c == '\n' || c == 0)) {
            throw new AssertionError("This error lets a peer forge a line of the log", error);
        }
    }
}
