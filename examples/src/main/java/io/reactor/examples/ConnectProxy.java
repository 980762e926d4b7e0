package io.reactor.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.tunnel.TunnelServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A proxy for tunnels. */
@Command(name = "connect-proxy", description = "Accepts CONNECT, by default only to this machine's loopback addresses.")
final class ConnectProxy extends StreamServer {
    @Option(
            names = "--allow",
            paramLabel = "HOST:PORT",
            converter = HostAndPort.Parser.class,
            description = "Allows this target, in place of loopback. Can be repeated.")
    List<HostAndPort> allowed = new ArrayList<>();

    @Option(names = "--user", paramLabel = "NAME:PASSWORD", description = "Demands these credentials.")
    @Nullable
    String credentials;

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        var open = TunnelServer.allowing((_, target) -> allows(target));
        TunnelServer tunnels = credentials == null ? open : open.basicAuth(this::matches);
        var others = ChannelHandler.onRead(
                HttpRequest.class,
                (ctx, _) -> ctx.write(HttpResponse.text(405, "This proxy takes only CONNECT\n")
                        .header("Allow", "CONNECT")));
        return pipeline ->
                pipeline.addLast(HttpServerCodec.create(exchange -> exchange.addLast(tunnels.newHandler(), others)));
    }

    boolean allows(InetSocketAddress target) {
        return allowed.isEmpty() ? isLoopback(target) : allowed.stream().anyMatch(each -> isSame(each, target));
    }

    private boolean matches(String user, String password) {
        return MessageDigest.isEqual(
                (user + ":" + password).getBytes(UTF_8),
                Objects.requireNonNull(credentials).getBytes(UTF_8));
    }

    private static boolean isSame(HostAndPort listed, InetSocketAddress target) {
        try {
            return target.equals(new InetSocketAddress(InetAddress.ofLiteral(listed.host()), listed.port()));
        } catch (IllegalArgumentException notALiteral) {
            return target.equals(InetSocketAddress.createUnresolved(listed.host(), listed.port()));
        }
    }

    private static boolean isLoopback(InetSocketAddress target) {
        return target.isUnresolved()
                ? target.getHostString().equalsIgnoreCase("localhost")
                : target.getAddress().isLoopbackAddress();
    }
}
