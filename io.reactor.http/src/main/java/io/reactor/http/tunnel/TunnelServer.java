package io.reactor.http.tunnel;

import io.reactor.base.Future;
import io.reactor.base.internal.Logs;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Resolver;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Statuses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the handler of a proxy that accepts {@code CONNECT}. It goes among the handlers of an HTTP codec, connects to the target,
 * answers 200 and {@linkplain Channel#link links} the two channels. Other requests pass on. The link is added last, so
 * later handlers must pass buffers on.
 *
 * {@snippet :
 * TunnelServer proxy = TunnelServer.allowing((client, target) -> allowed.contains(target.getHostString()));
 * server.childPipeline(p -> p.addLast(HttpServerCodec.create(
 *         exchange -> exchange.addLast(proxy.newHandler(), new MyRoutes()))));
 * }
 *
 * <p>Bad credentials get 407, a target that is not allowed 403, one that cannot be reached 502 and one that does not
 * answer in time 504. The connection then closes.
 *
 * <p>It is immutable, so any thread may use it, for many channels.
 */
public final class TunnelServer {
    private static final int MAX_PORT = 65_535;

    private final BiPredicate<Channel, InetSocketAddress> allows;
    private final @Nullable BiPredicate<String, String> credentials;
    private final @Nullable Bootstrap bootstrap;

    private TunnelServer(
            BiPredicate<Channel, InetSocketAddress> allows,
            @Nullable BiPredicate<String, String> credentials,
            @Nullable Bootstrap bootstrap) {
        this.allows = allows;
        this.credentials = credentials;
        this.bootstrap = bootstrap;
    }

    /**
     * Connects only where the test allows, which runs on the client's loop. A target that is a name is still
     * {@linkplain InetSocketAddress#isUnresolved() unresolved}, and may stand for any address. So list the names that you
     * allow, or also check their addresses in the {@link Resolver} of {@link #connectingWith}.
     */
    public static TunnelServer allowing(BiPredicate<Channel, InetSocketAddress> test) {
        return new TunnelServer(Objects.requireNonNull(test, "test"), null, null);
    }

    /**
     * Returns a copy that first demands a user and a password that pass the check. That runs on the client's loop, and
     * should take the same time however much of a secret matches.
     */
    public TunnelServer basicAuth(BiPredicate<String, String> check) {
        return new TunnelServer(allows, Objects.requireNonNull(check, "check"), bootstrap);
    }

    /** Returns a copy that connects to targets with this bootstrap's settings and handlers, on each client's loop. */
    public TunnelServer connectingWith(Bootstrap settings) {
        return new TunnelServer(allows, credentials, Objects.requireNonNull(settings, "settings"));
    }

    /** Returns a sharable handler that answers {@code CONNECT}, and releases those requests. */
    public ChannelHandler newHandler() {
        return ChannelHandler.onRead(HttpRequest.class, this::accept);
    }

    private void accept(ChannelHandlerContext ctx, HttpRequest request) {
        if (!request.method().equals("CONNECT")) {
            ctx.fireChannelRead(request);
            return;
        }
        InetSocketAddress target = parse(request.target());
        if (credentials != null
                && !BasicCredentials.pass(request.headers().get(BasicCredentials.HEADER), credentials)) {
            ctx.write(Statuses.refusal(407).header("Proxy-Authenticate", "Basic realm=\"proxy\", charset=\"UTF-8\""));
        } else if (target == null) {
            ctx.write(Statuses.refusal(400));
        } else if (!allows.test(ctx.channel(), target)) {
            ctx.write(Statuses.refusal(403));
        } else {
            connect(ctx, target);
        }
    }

    /** The codec holds what the client sends meanwhile. */
    private void connect(ChannelHandlerContext ctx, InetSocketAddress target) {
        Channel client = ctx.channel();
        Bootstrap onThisLoop = bootstrap == null ? new Bootstrap(ctx.eventLoop()) : bootstrap.on(ctx.eventLoop());
        Future<Channel> connecting = onThisLoop.connect(target);
        client.closeFuture().addListener(_ -> connecting.cancel(false));
        connecting.addListener(result -> {
            Throwable cause = result.cause();
            if (cause == null) {
                ctx.write(HttpResponse.of(200));
                client.link(result.resultNow());
            } else if (client.isOpen()) {
                Logs.of(TunnelServer.class).debug("No tunnel for {}: {}", client, cause.toString());
                ctx.write(Statuses.gatewayFailure(cause));
            }
        });
    }

    /** Returns null if it is no host and port. The codec has checked that it ends in a colon and a few digits. */
    private static @Nullable InetSocketAddress parse(String authority) {
        int colon = authority.lastIndexOf(':');
        String host = authority.substring(0, colon);
        int port = Integer.parseInt(authority.substring(colon + 1));
        // A zone would let a client pick one of this machine's interfaces.
        if (port == 0 || port > MAX_PORT || !host.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")) {
            return null;
        }
        try {
            return new InetSocketAddress(InetAddress.ofLiteral(host), port);
        } catch (IllegalArgumentException _) {
            return host.startsWith("[") ? null : InetSocketAddress.createUnresolved(host, port);
        }
    }
}
