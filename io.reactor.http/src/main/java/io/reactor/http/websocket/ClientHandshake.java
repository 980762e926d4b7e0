package io.reactor.http.websocket;

import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.HeldWrites;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.exchange.ExchangeHandler;
import java.nio.channels.ClosedChannelException;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks for a WebSocket and checks the answer. What is written meanwhile waits here, and so does a close behind it. */
final class ClientHandshake extends Handshake {
    private static final int KEY_BYTES = 16;

    private final HttpRequest request;
    private final HeldWrites held = new HeldWrites();
    private boolean asked;
    private boolean opened;
    private boolean shutdownHeld;
    private boolean closeHeld;
    private @Nullable Throwable failure;

    ClientHandshake(Settings settings, HttpRequest request) {
        super(settings);
        this.request = request;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        List<String> names = ctx.pipeline().names();
        int position = names.indexOf(ctx.name());
        if (position < 1 || !(ctx.pipeline().get(names.get(position - 1)) instanceof ExchangeHandler)) {
            addBefore(
                    ctx, "http", HttpClientCodec.builder().decompression(false).buildHttp1());
        }
        if (ctx.channel().isActive()) {
            ask(ctx);
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        ask(ctx);
        ctx.fireChannelActive();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        try {
            if (message instanceof HttpResponse response && !response.isInterim()) {
                check(response);
                var session = new Session(settings, true, agreedDeflate(response));
                open(ctx, session, new WebSocketOpen(request, response.share()));
                endIfAsked(ctx);
            }
        } catch (HttpException e) {
            failure = e;
            ctx.close();
            ctx.fireExceptionCaught(e);
        } finally {
            Ownership.discard(message);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        endIfAsked(ctx);
        ctx.fireExceptionCaught(cause);
    }

    @Override
    public boolean framesWrites() {
        return true;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws ClosedChannelException {
        if (opened) {
            ctx.write(message, promise);
        } else if (closeHeld || shutdownHeld) {
            Ownership.discard(message);
            throw new ClosedChannelException();
        } else {
            held.add(ctx, message, promise);
        }
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        if (opened) {
            ctx.shutdownOutput();
        } else {
            shutdownHeld = true;
        }
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        if (held.isEmpty() || failure != null || !asked) {
            ctx.close();
        } else {
            closeHeld = true;
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        held.dropAll(failure);
    }

    @Override
    void beforeOpen(ChannelHandlerContext ctx) {
        held.passOn(ctx);
        opened = true;
    }

    private void endIfAsked(ChannelHandlerContext ctx) {
        if (closeHeld) {
            ctx.close();
        } else if (shutdownHeld && opened) {
            ctx.shutdownOutput();
        }
    }

    private void ask(ChannelHandlerContext ctx) {
        if (asked) {
            return;
        }
        asked = true;
        nameUpgrade(request);
        request.header(KEY, Base64.getEncoder().encodeToString(Masks.randomBytes(KEY_BYTES)));
        if (!settings.subprotocols().isEmpty()) {
            request.header(PROTOCOL, String.join(", ", settings.subprotocols()));
        }
        if (settings.compresses()) {
            request.header(EXTENSIONS, DeflateTerms.NAME);
        }
        ctx.write(request.share());
    }

    private void check(HttpResponse response) throws HttpException {
        if (response.status() != 101) {
            throw new HttpException(
                    response.status() >= 400 && response.status() < 600 ? response.status() : 502,
                    "The server answered the WebSocket handshake with status " + response.status());
        }
        if (!single(response, Names.UPGRADE).equalsIgnoreCase(WEBSOCKET)
                || !response.headers().containsToken(Names.CONNECTION, Names.UPGRADE)) {
            throw new HttpException(502, "The server did not upgrade to WebSocket");
        }
        if (!single(response, ACCEPT).equals(acceptFor(single(request, KEY)))) {
            throw new HttpException(502, "The server's " + ACCEPT + " does not match the key");
        }
        if (response.headers().contains(PROTOCOL) && !settings.subprotocols().contains(single(response, PROTOCOL))) {
            throw new HttpException(502, "The server chose a subprotocol that was not offered");
        }
    }

    private @Nullable DeflateTerms agreedDeflate(HttpResponse response) throws HttpException {
        List<String> extensions = response.headers().getElements(EXTENSIONS);
        if (extensions.isEmpty()) {
            return null;
        }
        DeflateTerms terms =
                settings.compresses() && extensions.size() == 1 ? DeflateTerms.ofResponse(extensions.getFirst()) : null;
        if (terms == null) {
            throw new HttpException(502, "The server chose an extension, or a parameter of one, that was not offered");
        }
        return terms;
    }
}
