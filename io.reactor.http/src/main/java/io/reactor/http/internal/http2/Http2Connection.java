package io.reactor.http.internal.http2;

import static io.reactor.http.internal.Http2Error.*;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.spi.CodecContext;
import io.reactor.channel.spi.HeapUse;
import io.reactor.channel.spi.Multiplexer;
import io.reactor.codec.Decoder;
import io.reactor.http.HttpException;
import io.reactor.http.StreamResetException;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.Limits;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection, on either side: its place in the pipeline, its settings, and how it and its streams end. */
@SuppressWarnings("NullAway.Init") // The parts are made when the handler is added, before any other call.
public abstract sealed class Http2Connection extends Decoder permits Http2Server, Http2Client {
    public static final int UPKEEP_BYTES = 1500;

    final Limits limits;
    final Http2Limits http2Limits;
    /** How much of a window is given back at a time. */
    final int windowStepBytes;

    final StreamFrames frames;
    final StreamTable streams = new StreamTable();
    ChannelHandlerContext ctx;
    SerialExecutor loop;
    Multiplexer multiplexer;
    FloodGuard guard;
    FrameWriter writer;
    FrameReader reader;
    SendScheduler scheduler;
    Http2Clock clock;

    int initialSendWindowBytes = Frames.DEFAULT_WINDOW_BYTES;
    /** The streams that count towards the limit of RFC 9113. */
    int openStreams;
    /** Streams above this have not begun. */
    int highestId;
    /** Whether no new stream is taken, and the connection closes after the last. */
    boolean leaving;

    private final ArrayDeque<Http2Stream> closedStreams = new ArrayDeque<>(2);
    private boolean reading;
    private int tableUpkeepBytes;
    private boolean sentGoAway;
    private boolean over;

    Http2Connection(Limits limits, Http2Limits http2Limits) {
        this.limits = limits;
        this.http2Limits = http2Limits;
        windowStepBytes = http2Limits.streamWindowBytes() / 2;
        frames = new StreamFrames(this, http2Limits.connectionWindowBytes());
    }

    /** Takes a request or a response for a stream that has none yet. It is null if it is not in the table. */
    abstract void headArrived(int id, @Nullable Http2Stream stream, HeaderList list, boolean endsStream)
            throws Http2Error;

    abstract void goAwayArrived(int lastStreamId, int code);

    /** Returns the code for a stream whose channel closes before the exchange is over. */
    abstract int codeForEarlyClose(boolean outputEnded, boolean aborted);

    /** Counts a stream that the peer has made end early. */
    abstract void countReset() throws Http2Error;

    /** Returns the last of the peer's streams that this side acts on. */
    abstract int lastAcceptedId();

    abstract void drain();

    /** Returns all streams whose channels have not closed. */
    List<Http2Stream> allStreams() {
        return streams.toList();
    }

    boolean hasStreams() {
        return streams.size() > 0;
    }

    /** Returns whether the connection closes when it has had no stream for the idle timeout. */
    boolean closesWhenIdle() {
        return true;
    }

    /** Returns what the streams are told that outlive the connection. */
    String endReason() {
        return "The connection ended before the exchange";
    }

    final boolean isServer() {
        return this instanceof Http2Server;
    }

    final boolean isOver() {
        return over;
    }

    // The pipeline

    @Override
    public final void handlerAdded(ChannelHandlerContext ctx) {
        this.ctx = ctx;
        HeapUse.addUpkeep(ctx, UPKEEP_BYTES);
        loop = (SerialExecutor) ctx.eventLoop();
        multiplexer = new Multiplexer(ctx.channel());
        guard = new FloodGuard(loop, http2Limits.maxResetsPerSecond());
        writer = new FrameWriter(ctx, multiplexer);
        reader = new FrameReader(this, guard, limits, isServer());
        scheduler = new SendScheduler(this, ctx.channel(), writer);
        clock = new Http2Clock(this);
        // Streams pause one by one. The connection must go on reading, or it would miss the peer's windows.
        ctx.channel().setOption(ChannelOption.PAUSE_ON_BACKLOG, false);
        if (isServer()) {
            clock.start();
        } else {
            writer.preface();
        }
        writer.settings(
                isServer() ? Frames.MAX_CONCURRENT_STREAMS : Frames.ENABLE_PUSH,
                isServer() ? http2Limits.maxStreams() : 0,
                Frames.INITIAL_WINDOW_SIZE,
                http2Limits.streamWindowBytes(),
                Frames.MAX_HEADER_LIST_SIZE,
                limits.maxHeadBytes());
        int windowBytes = http2Limits.connectionWindowBytes();
        if (windowBytes > Frames.DEFAULT_WINDOW_BYTES) {
            writer.windowUpdate(0, windowBytes - Frames.DEFAULT_WINDOW_BYTES);
        }
    }

    @Override
    protected final @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
        if (over) {
            in.skipBytes(in.readableBytes());
            return null;
        }
        reading = true;
        try {
            reader.read(in);
            if (writer.isIgnored()) {
                throw excess("The peer does not read the answers to its frames");
            }
        } catch (Http2Error e) {
            fail(e);
        } catch (RuntimeException e) {
            abort(e);
        } finally {
            reading = false;
        }
        chargeForHeap();
        finishClosedStreams();
        return null;
    }

    @Override
    protected final @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) {
        end(null);
        ctx.channel().close();
        return null;
    }

    @Override
    public final void channelInactive(ChannelHandlerContext ctx) {
        end(ctx.channel().closeCause());
        ctx.fireChannelInactive();
    }

    @Override
    protected final void releaseState() {
        end(ctx.channel().closeCause());
        writer.release();
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext ctx) {
        if (ctx.channel().isWritable()) {
            writer.noteRead();
        }
        scheduler.wake();
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN && !over) {
            ((CodecContext) ctx).announceClose();
            drain();
            allStreams().forEach(stream -> stream.channel.pipeline().fireUserEventTriggered(event));
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public final void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        Ownership.discard(message);
        throw new IllegalStateException("An HTTP/2 connection takes no writes. Write to the channel of a stream.");
    }

    @Override
    public final void flush(ChannelHandlerContext ctx) {
        writer.flush();
        ctx.flush();
    }

    /** Closes the streams first, each gracefully, so that what was written to them is still sent. */
    @Override
    public final void close(ChannelHandlerContext ctx) {
        if (!over) {
            goAway(NO_ERROR, "");
        }
        if (!over && hasStreams()) {
            loop.offerOrRun(() -> allStreams().forEach(stream -> stream.channel.close()));
        } else {
            end(null);
            writer.flush();
            ctx.close();
        }
    }

    // Frames

    void settingArrived(int setting, long value) throws Http2Error {
        if (setting == Frames.HEADER_TABLE_SIZE) {
            writer.hpack.allow(value);
        } else if (setting == Frames.ENABLE_PUSH && value > (isServer() ? 1 : 0)) {
            throw protocol("SETTINGS_ENABLE_PUSH cannot be " + value);
        } else if (setting == Frames.MAX_FRAME_SIZE && (value < Frames.MAX_PAYLOAD_BYTES || value >= 1 << 24)) {
            throw protocol("SETTINGS_MAX_FRAME_SIZE cannot be " + value);
        } else if (setting == Frames.INITIAL_WINDOW_SIZE) {
            checkWindow(value);
            initialSendWindowBytes = (int) value;
        }
    }

    void settingsEnded() throws Http2Error {
        for (Http2Stream stream : allStreams()) {
            checkWindow(stream.sender.windowBytes());
            scheduler.add(stream.sender);
        }
        writer.settingsAck();
    }

    void pingArrived(long payload, boolean isAck) {
        if (!isAck) {
            writer.ping(payload, true);
        }
    }

    // For streams

    final void sendReset(int id, int code) {
        writer.reset(id, code);
        streams.noteReset(id);
    }

    /** The channel finishes once the frame that is being read has been handled, or else in a task. */
    final void streamClosed(Http2Stream stream) {
        forget(stream);
        closedStreams.addLast(stream);
        if (!reading && closedStreams.size() == 1) {
            loop.offerOrRun(this::finishClosedStreams);
        }
    }

    void forget(Http2Stream stream) {
        streams.remove(stream);
    }

    // Ending

    final void goAway(int code, String reason) {
        leaving = true;
        ((CodecContext) ctx).announceClose();
        if (!over && (!sentGoAway || code != NO_ERROR)) {
            sentGoAway = true;
            writer.goAway(lastAcceptedId(), code, reason);
        }
    }

    final void closeIfDone() {
        if (leaving && !over && !hasStreams()) {
            ctx.channel().close();
        }
    }

    final void fail(Http2Error error) {
        goAway(error.code, error.reason);
        HttpException cause = blame(nameOf(error.code) + ": " + error.reason);
        end(cause);
        ctx.fireExceptionCaught(cause);
        ctx.channel().close();
    }

    final void abort(Throwable cause) {
        multiplexer.abort(cause);
    }

    /** Takes the streams off the connection. Only the frames that have been written so far may still be sent. */
    void end(@Nullable Throwable cause) {
        if (!over) {
            over = true;
            leaving = true;
            clock.stop();
            for (Http2Stream stream : allStreams()) {
                int code = stream.id == 0 ? REFUSED_STREAM : CANCEL;
                lose(stream, new StreamResetException(endReason(), code, cause));
            }
        }
    }

    /** HPACK's table stays full while the connection is idle, so it counts against it only if the heap is full. */
    private void chargeForHeap() {
        int uncoveredBytes = Math.max(reader.tableHeapBytes() - tableUpkeepBytes, 0);
        if (uncoveredBytes > 0 && HeapUse.tryAddUpkeep(ctx, uncoveredBytes)) {
            tableUpkeepBytes += uncoveredBytes;
            uncoveredBytes = 0;
        }
        HeapUse.setHeld(ctx, reader.unfinishedBlockBytes() + uncoveredBytes);
    }

    private void finishClosedStreams() {
        for (Http2Stream stream; (stream = closedStreams.pollFirst()) != null; ) {
            stream.reportClosed();
            clock.noteActivity();
        }
        closeIfDone();
    }

    /** A message that has come in full is still delivered, unless it is a request that can have no answer. */
    final void lose(Http2Stream stream, StreamResetException cause) {
        if (stream.peerEnded && (!isServer() || stream.sender.ended)) {
            stream.failOutput(cause);
        } else {
            stream.fail(cause);
        }
    }

    final HttpException blame(String reason) {
        return new HttpException(isServer() ? 400 : 502, reason);
    }

    static void checkWindow(long bytes) throws Http2Error {
        if (bytes > Integer.MAX_VALUE) {
            throw new Http2Error(FLOW_CONTROL_ERROR, "A window overflows");
        }
    }
}
