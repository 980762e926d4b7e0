package io.reactor.http;

import io.reactor.base.Future;
import io.reactor.base.internal.Nanos;
import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.channel.spi.HeapUse;
import io.reactor.channel.spi.Layer;
import io.reactor.codec.Decoder;
import io.reactor.http.internal.Deadline;
import io.reactor.http.internal.exchange.ServerExchange;
import io.reactor.http.internal.http1.Http1Server;
import io.reactor.http.internal.http2.Frames;
import io.reactor.http.internal.http2.Http2Connection;
import io.reactor.http.internal.http2.Http2Limits;
import io.reactor.http.internal.http2.Http2Server;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a client's first bytes, and gives way to the codec of its version. Until then it holds back the start of the
 * channel's life, so that handlers that join for HTTP/1.1 see all of it, as those of a stream do.
 */
final class ServerVersionSwitch extends Decoder {
    private static final int MAX_FIRST_LINE_BYTES = 64;

    private final ServerExchange.Settings settings;
    private final @Nullable Http2Limits http2Limits;
    private final Consumer<ChannelPipeline> handlers;
    private @Nullable Deadline deadline;
    private @Nullable ChannelHandlerContext ctx;
    private boolean heldRegistered;
    private boolean heldActive;
    private boolean drains;

    /** Without limits for HTTP/2 that is not spoken, and there is nothing to wait for. */
    ServerVersionSwitch(
            ServerExchange.Settings settings, @Nullable Http2Limits http2Limits, Consumer<ChannelPipeline> handlers) {
        this.settings = settings;
        this.http2Limits = http2Limits;
        this.handlers = handlers;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        // In advance, since by the time the version is known it is too late not to accept the connection.
        HeapUse.addUpkeep(ctx, Http2Connection.UPKEEP_BYTES);
        deadline = new Deadline(ctx.eventLoop(), () -> ctx.channel().close());
        if (http2Limits == null) {
            giveWay(ctx, HttpVersion.HTTP_1_1);
        } else {
            deadline.restart(Nanos.of(settings.limits().idleTimeout()));
        }
    }

    @Override
    public void channelRegistered(ChannelHandlerContext ctx) {
        heldRegistered = true;
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        heldActive = true;
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        passHeldEvents(ctx);
        ctx.fireChannelInactive();
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext ctx) {
        passHeldEvents(ctx);
        ctx.fireChannelUnregistered();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN && hasUnreadInput()) {
            drains = true;
            return;
        }
        if (event == ChannelEvent.DRAIN) {
            ctx.close();
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
        Future<String> protocol = ctx.channel().attributes().get(ApplicationProtocol.KEY);
        HttpVersion version = protocol == null
                ? versionOf(in)
                : protocol.resultNow().equals("h2") ? HttpVersion.HTTP_2 : HttpVersion.HTTP_1_1;
        if (version != null) {
            giveWay(ctx, version);
        }
        return null;
    }

    @Override
    protected @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) {
        if (in.isReadable()) {
            giveWay(ctx, HttpVersion.HTTP_1_1);
        }
        return null;
    }

    @Override
    protected void releaseState() {
        Objects.requireNonNull(deadline).cancel();
        if (drains && ctx != null) {
            ctx.fireUserEventTriggered(ChannelEvent.DRAIN);
        }
    }

    /**
     * Returns null if it cannot tell yet. Every request line of HTTP/1 has a slash, so a line without one that fills the
     * place of the preface is a bad preface.
     */
    private static @Nullable HttpVersion versionOf(Buffer in) {
        if (Frames.agreesWithPreface(in)) {
            return in.readableBytes() >= "PRI * HTTP/2".length() ? HttpVersion.HTTP_2 : null;
        }
        for (int i = 0; i < in.readableBytes(); i++) {
            byte next = in.getByte(in.readerIndex() + i);
            if (next == '\r' && i >= Frames.PREFACE.length) {
                return HttpVersion.HTTP_2;
            }
            if (next == '/' || next < ' ' || i == MAX_FIRST_LINE_BYTES) {
                return HttpVersion.HTTP_1_1;
            }
        }
        return null;
    }

    private void giveWay(ChannelHandlerContext ctx, HttpVersion version) {
        if (http2Limits != null) {
            refuseLaterReader(ctx);
        }
        this.ctx = ctx;
        HeapUse.addUpkeep(ctx, -Http2Connection.UPKEEP_BYTES);
        if (version == HttpVersion.HTTP_2 && http2Limits != null) {
            ctx.pipeline().replace(ctx.name(), ctx.name(), new Http2Server(settings, http2Limits, handlers));
        } else {
            ctx.pipeline().replace(ctx.name(), ctx.name(), new Http1Server(settings));
            handlers.accept(ctx.pipeline());
        }
        passHeldEvents(ctx);
    }

    /** A check of credentials in that place would pass every test under HTTP/1.1, and HTTP/2 would go around it. */
    private static void refuseLaterReader(ChannelHandlerContext ctx) {
        Layer layer = Layer.of(ctx);
        String reader = layer == null ? null : layer.laterReader();
        if (reader != null) {
            throw new IllegalStateException(reader + " reads behind the HTTP codec, where it would miss the requests"
                    + " of HTTP/2. Add it in the function that the codec is given.");
        }
    }

    private void passHeldEvents(ChannelHandlerContext ctx) {
        if (heldRegistered) {
            heldRegistered = false;
            ctx.fireChannelRegistered();
        }
        if (heldActive) {
            heldActive = false;
            ctx.fireChannelActive();
        }
    }
}
