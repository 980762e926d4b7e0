package io.reactor.channel.internal;

import io.reactor.channel.spi.EndpointResults;
import io.reactor.channel.spi.FileSend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes each result of the back end to the part of the channel that it concerns. */
final class EndpointRouter implements EndpointResults {
    /** Set until this endpoint has won the race to connect, which for the others is for ever. */
    Connector.@Nullable Attempt attempt;

    private final DefaultChannel channel;
    private final Input input;
    private final Output output;
    private final Lifecycle lifecycle;

    EndpointRouter(DefaultChannel channel, Connector.@Nullable Attempt attempt) {
        this.attempt = attempt;
        this.channel = channel;
        input = channel.input;
        output = channel.output;
        lifecycle = channel.lifecycle;
    }

    @Override
    public void connected() {
        Objects.requireNonNull(attempt).connected();
    }

    @Override
    public boolean hasRoomForInput() {
        return input.hasRoom();
    }

    @Override
    public void received(Object message) {
        // A handler that another thread added, or a pause that it took, before this arrived must not miss it.
        output.catchUp();
        input.received(message);
        // Crossing the high-water mark would send too, but in the middle of a run that the kernel could carry as one.
        if (channel.kind == ChannelKind.DATAGRAM && output.queue.bytes() > channel.options.lowWaterBytes) {
            output.flush(channel.pipeline.tail);
        }
    }

    @Override
    public void receiveBatchEnded() {
        input.endBatch();
    }

    @Override
    public void receivePostponed(Throwable cause) {
        input.retryLater(cause);
    }

    @Override
    public void inputEnded() {
        output.catchUp();
        input.ended(null);
    }

    @Override
    public void receiveFailed(IOException cause) {
        output.catchUp();
        input.ended(cause);
    }

    @Override
    public void sent() {
        output.sent();
    }

    @Override
    public void sendFailed(IOException cause) {
        FileSend file = output.queue.firstFile();
        IOException unreadable = file == null ? null : file.findReadError();
        if (unreadable != null) {
            lifecycle.abort(unreadable);
        } else {
            output.sendFailed(cause);
        }
    }

    @Override
    public void datagramNotSent(IOException cause) {
        output.failLater(output.queue.dropFirst(), cause);
    }

    @Override
    public void earlierDatagramRefused(IOException cause) {
        output.failLater(null, cause);
    }

    @Override
    public void datagramLost(Throwable cause) {
        channel.countFailedDatagram();
        channel.pipeline.fireExceptionCaught(cause);
    }

    @Override
    public void failed(Throwable cause) {
        Throwable unwrapped =
                cause instanceof UncheckedIOException wrapper ? Objects.requireNonNull(wrapper.getCause()) : cause;
        if (attempt != null) {
            attempt.failed(unwrapped);
        } else {
            lifecycle.abort(unwrapped);
        }
    }

    @Override
    public void closed() {
        lifecycle.endpointClosed();
    }
}
