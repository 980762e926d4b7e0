package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.*;

import io.reactor.base.internal.Timer;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelPipeline;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.exchange.ServerExchange;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server's HTTP/2 connection: each request gets a channel with the application's handlers. */
public final class Http2Server extends Http2Connection {
    private static final long DRAIN_PING = 0x647261696eL;
    private static final long DRAIN_PING_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** Streams that no longer count for the client, but whose handlers are still reading or writing. */
    private static final int MAX_LINGERING_STREAMS = 1000;

    final BodyBudget bodies;

    private final ServerExchange.Settings settings;
    private final Consumer<ChannelPipeline> handlers;
    private int lastAcceptedId;
    private @Nullable Timer drainTimer;

    public Http2Server(ServerExchange.Settings settings, Http2Limits http2Limits, Consumer<ChannelPipeline> handlers) {
        super(settings.limits(), http2Limits);
        bodies = new BodyBudget(settings.limits());
        this.settings = settings;
        this.handlers = handlers;
    }

    @Override
    void headArrived(int id, @Nullable Http2Stream stream, HeaderList list, boolean endsStream) throws Http2Error {
        if (id % 2 == 0) {
            throw protocol("A client's stream cannot have the even number " + id);
        }
        if (stream != null) {
            // Its head was too large, and the refusal has yet to go out.
            guard.idleFrame("HEADERS of a refused stream");
            return;
        }
        if (id <= highestId) {
            frames.headOfClosedStream(id);
            return;
        }
        highestId = id;
        if (leaving) {
            countReset();
            return;
        }
        lastAcceptedId = id;
        if (openStreams >= http2Limits.maxStreams() || streams.size() - openStreams >= MAX_LINGERING_STREAMS) {
            countReset();
            sendReset(id, REFUSED_STREAM);
        } else {
            accept(id, list, endsStream);
        }
    }

    @Override
    void goAwayArrived(int lastStreamId, int code) {
        // It concerns only pushed streams, and there are none. The client closes when it is done.
    }

    @Override
    int codeForEarlyClose(boolean outputEnded, boolean aborted) {
        return outputEnded ? NO_ERROR : aborted ? CANCEL : INTERNAL_ERROR;
    }

    @Override
    void countReset() throws Http2Error {
        guard.reset();
    }

    @Override
    int lastAcceptedId() {
        return lastAcceptedId;
    }

    /** Requests that are on their way are still served: the last number is named only after a round trip. */
    @Override
    void drain() {
        if (drainTimer == null && !leaving) {
            writer.goAway(Integer.MAX_VALUE, NO_ERROR, "");
            writer.ping(DRAIN_PING, false);
            drainTimer = Timer.of(this::nameLastStream);
            loop.timers().add(drainTimer, loop.nowNanos() + DRAIN_PING_NANOS);
        }
    }

    @Override
    void pingArrived(long payload, boolean isAck) {
        super.pingArrived(payload, isAck);
        if (isAck && payload == DRAIN_PING && drainTimer != null) {
            nameLastStream();
        }
    }

    @Override
    void end(@Nullable Throwable cause) {
        if (drainTimer != null) {
            loop.timers().remove(drainTimer);
        }
        super.end(cause);
    }

    private void nameLastStream() {
        goAway(NO_ERROR, "");
        closeIfDone();
    }

    private void accept(int id, HeaderList list, boolean endsStream) throws Http2Error {
        HttpRequest request;
        long length;
        try {
            request = list.toRequest();
            length = Http2Stream.declaredLength(request, endsStream);
        } catch (HttpException e) {
            if (e.status() == 400) {
                countReset();
                sendReset(id, PROTOCOL_ERROR);
            } else {
                Http2Stream stream = open(id);
                stream.peerEnded = endsStream;
                frames.refuse(stream, e);
            }
            return;
        }
        guard.usefulFrame();
        Http2Stream stream = open(id);
        stream.receiveHead(request, length, false, endsStream);
        if (drainTimer != null && stream.channel.isOpen()) {
            stream.channel.pipeline().fireUserEventTriggered(ChannelEvent.DRAIN);
        }
    }

    private Http2Stream open(int id) {
        var stream = new Http2Stream(this, id);
        streams.add(stream);
        openStreams++;
        stream.channel = multiplexer.open(stream, new ServerStreamHandler(settings, this), handlers);
        return stream;
    }
}
