package io.reactor.channel.testing;

import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.DefaultChannel;
import io.reactor.channel.internal.ManualLoop;
import io.reactor.channel.internal.Unhandled;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A real channel with a test for its peer, and no socket, thread or clock.
 *
 * {@snippet :
 * try (var embedded = new EmbeddedChannel(new MyHandler())) {
 *     embedded.writeInbound("ping");
 *     assertEquals("pong", embedded.readOutbound(String.class));
 * }
 * }
 *
 * <p>Each call runs the loop on the caller's thread until it is idle. Calls that drive the channel then throw the first
 * error that no handler took, wrapped in {@link CompletionException} if it is checked. Use it from one thread at a time.
 */
public final class EmbeddedChannel implements AutoCloseable {
    private final BufferAllocator allocator = BufferAllocator.builder()
            .unpooled()
            .leakCheck(BufferAllocator.LeakCheck.EXACT)
            .build();
    private final EmbeddedEndpoint endpoint = new EmbeddedEndpoint();
    private final ManualLoop loop = new ManualLoop(endpoint.driver, allocator);
    private final ArrayDeque<Object> inbound = new ArrayDeque<>();
    private final ArrayDeque<Throwable> errors = new ArrayDeque<>();
    private final Channel channel;
    private boolean inputEnded;

    /** Starts an active channel with these handlers. */
    public EmbeddedChannel(ChannelHandler... handlers) {
        var spec = ChannelSpec.of(ChannelKind.EMBEDDED).withInitializer(pipeline -> pipeline.addLast(handlers));
        channel = loop.open(endpoint, spec, new Unhandled() {
            @Override
            public void message(DefaultChannel source, Object message) {
                inbound.addLast(message);
            }

            @Override
            public void error(DefaultChannel source, Throwable cause) {
                errors.addLast(cause);
            }
        });
        runPendingTasks();
    }

    /** Returns the channel that the handlers see. */
    public Channel channel() {
        return channel;
    }

    /** Returns the channel's allocator. {@link #close()} fails if any of its buffers was not released. */
    public BufferAllocator allocator() {
        return allocator;
    }

    /** Has the peer send the messages, as one batch. The channel takes them over, and holds them during a pause. */
    public void writeInbound(Object... messages) {
        loop.runUntilIdle();
        if (inputEnded) {
            Arrays.stream(messages).forEach(Ownership::discard);
            throw new IllegalStateException("The input has ended");
        }
        for (Object message : messages) {
            Ownership.handOn(message);
            if (endpoint.isClosed()) {
                Ownership.discard(message);
            } else {
                endpoint.results.received(message);
            }
        }
        if (!endpoint.isClosed()) {
            endpoint.results.receiveBatchEnded();
        }
        runPendingTasks();
    }

    /** Has the peer end its output. */
    public void endInput() {
        loop.runUntilIdle();
        if (!inputEnded && !endpoint.isClosed()) {
            endpoint.results.inputEnded();
        }
        inputEnded = true;
        runPendingTasks();
    }

    /** Writes the messages from the tail of the pipeline. The channel takes them over. */
    public void writeOutbound(Object... messages) {
        loop.runUntilIdle();
        Arrays.stream(messages).forEach(channel::write);
        runPendingTasks();
    }

    /** Returns the next message that passed the last handler, now the caller's, or null if there is none. */
    public <T> @Nullable T readInbound(Class<T> type) {
        return take(inbound, type);
    }

    /** Returns the next message that reached the peer, now the caller's, or null if there is none. */
    public <T> @Nullable T readOutbound(Class<T> type) {
        return take(endpoint.sent, type);
    }

    /** Returns whether the peer has seen the output end in good order. */
    public boolean isOutputEnded() {
        loop.runUntilIdle();
        return endpoint.outputEnded;
    }

    /** Has the peer take only this many more messages, to test back-pressure. At first there is no limit. */
    public void setOutboundCredit(long messages) {
        loop.runUntilIdle();
        endpoint.setCredit(messages);
        runPendingTasks();
    }

    /** Moves the clock forward, and fires each timer on the way. */
    public void advanceTime(Duration time) {
        loop.advance(Nanos.of(time));
        throwFirstError();
    }

    /** Runs the loop until it is idle, as needed after using {@link #channel()} directly. */
    public void runPendingTasks() {
        loop.runUntilIdle();
        throwFirstError();
    }

    /**
     * Closes the channel, releases messages that the test did not read, and checks for leaks.
     *
     * @throws IllegalStateException naming where each unreleased buffer was allocated
     */
    @Override
    public void close() {
        try (allocator) {
            loop.stop();
            for (var unread : List.of(inbound, endpoint.sent)) {
                unread.forEach(Ownership::discard);
                unread.clear();
            }
            // Output that the peer had no credit for is dropped here by design.
            errors.removeIf(ClosedChannelException.class::isInstance);
            throwFirstError();
        }
    }

    private <T> @Nullable T take(ArrayDeque<Object> messages, Class<T> type) {
        loop.runUntilIdle();
        T message = type.cast(messages.peekFirst());
        messages.pollFirst();
        return message;
    }

    private void throwFirstError() {
        switch (errors.pollFirst()) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            case Throwable checked -> throw new CompletionException(checked);
        }
    }
}
