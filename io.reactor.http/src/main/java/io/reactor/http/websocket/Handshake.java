package io.reactor.http.websocket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Names;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/** Stands in the pipeline while the connection speaks HTTP, and then leaves its place to a {@link Session}. */
abstract class Handshake extends ChannelHandler {
    static final String KEY = "Sec-WebSocket-Key";
    static final String ACCEPT = "Sec-WebSocket-Accept";
    static final String VERSION = "Sec-WebSocket-Version";
    static final String PROTOCOL = "Sec-WebSocket-Protocol";
    static final String EXTENSIONS = "Sec-WebSocket-Extensions";

    static final String WEBSOCKET = "websocket";
    static final String THIS_VERSION = "13";

    private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    final Settings settings;
    private boolean draining;

    Handshake(Settings settings) {
        this.settings = settings;
    }

    static String checkTarget(String target) {
        if (!target.startsWith("/")) {
            throw new IllegalArgumentException("A path must begin with a slash");
        }
        return target;
    }

    static String acceptFor(String key) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-1").digest((key + KEY_SUFFIX).getBytes(ISO_8859_1));
            return Base64.getEncoder().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1", e);
        }
    }

    static void nameUpgrade(HttpMessage message) {
        message.header(Names.UPGRADE, WEBSOCKET).header(Names.CONNECTION, Names.UPGRADE);
    }

    /** Returns the header's value if it comes exactly once, and otherwise the empty string. */
    static String single(HttpMessage message, String name) {
        List<String> values = message.headers().getAll(name);
        return values.size() == 1 ? values.getFirst() : "";
    }

    static void addBefore(ChannelHandlerContext ctx, String role, ChannelHandler handler) {
        ctx.pipeline().addBefore(ctx.name(), ctx.name() + " " + role, handler);
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        draining |= event == ChannelEvent.DRAIN;
        ctx.fireUserEventTriggered(event);
    }

    /** Called with the session in place, while this handler still sees what is written. */
    void beforeOpen(ChannelHandlerContext ctx) {}

    final void open(ChannelHandlerContext ctx, Session session, WebSocketOpen event) {
        addBefore(ctx, "frames", session);
        beforeOpen(ctx);
        ctx.pipeline().remove(this);
        ctx.fireUserEventTriggered(event);
        if (draining) {
            session.drain();
        }
    }
}
