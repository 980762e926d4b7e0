package io.reactor.http.websocket;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.TypedHandler;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import io.reactor.http.internal.exchange.ExchangeHandler;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers the requests that ask for a WebSocket, and passes others on. */
final class ServerHandshake extends Handshake {
    private static final Pattern SIXTEEN_BYTES = Pattern.compile("[A-Za-z0-9+/]{22}==");

    private final @Nullable String path;
    private final Predicate<? super String> otherOrigins;
    // Whoever did not add an HTTP codec may not expect requests, and one that is never answered holds its connection.
    private boolean needsLastResort;
    private @Nullable LastResort lastResort;

    ServerHandshake(Settings settings, @Nullable String path, Predicate<? super String> otherOrigins) {
        super(settings);
        this.path = path;
        this.otherOrigins = otherOrigins;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        if (ctx.pipeline().get(ExchangeHandler.class) == null) {
            needsLastResort = true;
            addBefore(ctx, "http", HttpServerCodec.builder().http2(false).build(_ -> {}));
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (lastResort != null) {
            ctx.pipeline().remove(lastResort);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpRequest request
                && isAtPath(request)
                && request.headers().containsToken(Names.UPGRADE, WEBSOCKET)) {
            try (request) {
                answer(ctx, request);
            }
            return;
        }
        if (needsLastResort && lastResort == null) {
            lastResort = new LastResort();
            ctx.pipeline().addLast(lastResort);
        }
        ctx.fireChannelRead(message);
    }

    private boolean isAtPath(HttpRequest request) {
        return path == null || path.equals(request.path());
    }

    private void answer(ChannelHandlerContext ctx, HttpRequest request) {
        HttpResponse refusal = refusalOf(request);
        if (refusal != null) {
            // Frames may be on their way already.
            refusal.headers().add(Names.CONNECTION, "close");
            ctx.write(refusal);
            return;
        }
        HttpResponse response = HttpResponse.of(101).header(ACCEPT, acceptFor(single(request, KEY)));
        nameUpgrade(response);
        settings.subprotocols().stream()
                .filter(request.headers().getElements(PROTOCOL)::contains)
                .findFirst()
                .ifPresent(chosen -> response.header(PROTOCOL, chosen));
        DeflateTerms deflate =
                settings.compresses() ? DeflateTerms.choose(request.headers().getElements(EXTENSIONS)) : null;
        if (deflate != null) {
            response.header(EXTENSIONS, deflate.asResponse());
        }
        var head = HttpRequest.get(request.target());
        head.headers().addAll(request.headers());
        var event = new WebSocketOpen(head, response.share());
        ctx.write(response);
        open(ctx, new Session(settings, false, deflate), event);
    }

    private @Nullable HttpResponse refusalOf(HttpRequest request) {
        if (!request.method().equals("GET")
                || !request.isUpgrade()
                || request.isStreamed()
                || request.bodyLength() > 0) {
            return HttpResponse.text(
                    400, "A WebSocket handshake is an HTTP/1.1 GET with Connection: Upgrade and no body\n");
        }
        if (!single(request, VERSION).equals(THIS_VERSION)) {
            return upgradeRequired();
        }
        if (!SIXTEEN_BYTES.matcher(single(request, KEY)).matches()) {
            return HttpResponse.text(400, "There must be one " + KEY + ", of 16 bytes in base64\n");
        }
        if (request.headers().contains("Origin") && !allows(single(request, "Origin"), single(request, Names.HOST))) {
            return HttpResponse.text(403, "Pages of this origin may not connect\n");
        }
        return null;
    }

    private boolean allows(String origin, String host) {
        return isOwn(origin, "http://", host, ":80")
                || isOwn(origin, "https://", host, ":443")
                || otherOrigins.test(origin);
    }

    /** A browser leaves the default port out of an origin, but a proxy may have put it in the host. */
    private static boolean isOwn(String origin, String scheme, String host, String defaultPort) {
        return origin.equalsIgnoreCase(scheme + host) || (origin + defaultPort).equalsIgnoreCase(scheme + host);
    }

    private static HttpResponse upgradeRequired() {
        HttpResponse response =
                HttpResponse.text(426, "This is for WebSocket clients of version " + THIS_VERSION + "\n");
        nameUpgrade(response);
        return response.header(VERSION, THIS_VERSION);
    }

    /** Answers the requests that reach the end of the pipeline. */
    private final class LastResort extends TypedHandler<HttpRequest> {
        LastResort() {
            super(HttpRequest.class);
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, HttpRequest request) {
            if (ctx.name().equals(ctx.pipeline().names().getLast())) {
                ctx.write(isAtPath(request) ? upgradeRequired() : Statuses.refusal(404));
            } else {
                ctx.fireChannelRead(request);
            }
        }
    }
}
