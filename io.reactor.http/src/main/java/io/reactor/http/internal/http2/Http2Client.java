package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.*;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.spi.CodecContext;
import io.reactor.http.HttpException;
import io.reactor.http.HttpResponse;
import io.reactor.http.StreamResetException;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.exchange.StreamSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/2 connection. A stream gets its number when its head is sent, since numbers must rise. */
public final class Http2Client extends Http2Connection implements StreamSource {
    private final Runnable onChange;
    private final Set<Http2Stream> unnumbered = new LinkedHashSet<>();
    // No server's limit can be broken before its SETTINGS have told what it is.
    private long serverMaxStreams = 1;
    private boolean serverNamedLimit;
    private int goAwayCode = NO_ERROR;

    /** The callback runs when {@link #hasRoom} or {@link #isSpent} may have changed. */
    public Http2Client(Limits limits, Http2Limits http2Limits, Runnable onChange) {
        super(limits, http2Limits);
        this.onChange = onChange;
    }

    @Override
    public boolean hasRoom() {
        return streams.size() + unnumbered.size() < Math.min(serverMaxStreams, http2Limits.maxStreams());
    }

    @Override
    public boolean isSpent() {
        return leaving;
    }

    @Override
    public Channel open(ChannelHandler codec, Consumer<ChannelPipeline> handlers) {
        var stream = new Http2Stream(this, 0);
        unnumbered.add(stream);
        openStreams++;
        if (highestId + 2L * unnumbered.size() >= Integer.MAX_VALUE - 2) {
            goAway(NO_ERROR, "");
        }
        stream.channel = multiplexer.open(stream, codec, handlers);
        return stream.channel;
    }

    void number(Http2Stream stream) {
        highestId += highestId == 0 ? 1 : 2;
        stream.id = highestId;
        unnumbered.remove(stream);
        streams.add(stream);
        guard.usefulFrame();
        clock.start();
    }

    @Override
    void headArrived(int id, @Nullable Http2Stream stream, HeaderList list, boolean endsStream) throws Http2Error {
        frames.checkHasBegun(id, "HEADERS");
        if (stream == null) {
            frames.headOfClosedStream(id);
            return;
        }
        try {
            HttpResponse response = list.toResponse();
            if (!response.isInterim()) {
                boolean hasNoBody = stream.isHeadRequest || response.status() == 204 || response.status() == 304;
                long length = hasNoBody ? 0 : Http2Stream.declaredLength(response, endsStream);
                stream.receiveHead(response, length, hasNoBody, endsStream);
            } else if (endsStream) {
                throw HeaderList.malformed("An interim response ends its stream");
            } else {
                guard.idleFrame("an interim response");
                stream.noteProgress();
                stream.deliver(response);
            }
        } catch (HttpException e) {
            frames.refuse(stream, e);
        }
    }

    @Override
    void settingArrived(int setting, long value) throws Http2Error {
        super.settingArrived(setting, value);
        if (setting == Frames.MAX_CONCURRENT_STREAMS) {
            serverMaxStreams = value;
            serverNamedLimit = true;
        }
    }

    @Override
    void settingsEnded() throws Http2Error {
        super.settingsEnded();
        if (!serverNamedLimit) {
            serverMaxStreams = Long.MAX_VALUE;
        }
        if (closesWhenIdle()) {
            clock.start();
        }
        onChange.run();
    }

    @Override
    void goAwayArrived(int lastStreamId, int code) {
        goAwayCode = code;
        leaving = true;
        ((CodecContext) ctx).announceClose();
        for (Http2Stream stream : allStreams()) {
            if (stream.id == 0 || (stream.id > lastStreamId && !stream.hasHead)) {
                stream.fail(new StreamResetException(
                        "The server is going away (" + nameOf(code) + "), and has not processed the request",
                        REFUSED_STREAM,
                        null));
            }
        }
        onChange.run();
    }

    /** No stream could ever end the wait of those in line. */
    @Override
    boolean closesWhenIdle() {
        return serverMaxStreams == 0;
    }

    @Override
    String endReason() {
        return super.endReason() + (goAwayCode == NO_ERROR ? "" : ". The server went away with " + nameOf(goAwayCode));
    }

    @Override
    int codeForEarlyClose(boolean outputEnded, boolean aborted) {
        return CANCEL;
    }

    @Override
    void countReset() {
        // A server can only end the streams that the application has opened.
    }

    @Override
    int lastAcceptedId() {
        return 0;
    }

    @Override
    void drain() {
        leaving = true;
        closeIfDone();
    }

    @Override
    List<Http2Stream> allStreams() {
        List<Http2Stream> all = super.allStreams();
        all.addAll(unnumbered);
        return all;
    }

    @Override
    boolean hasStreams() {
        return super.hasStreams() || !unnumbered.isEmpty();
    }

    @Override
    void forget(Http2Stream stream) {
        if (stream.id == 0) {
            unnumbered.remove(stream);
        } else {
            super.forget(stream);
        }
        onChange.run();
    }
}
