package io.reactor.examples;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.EventLoop;
import io.reactor.http.HttpRelay;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A reverse proxy in front of one server. */
@Command(name = "reverse-proxy", description = "Relays HTTP to another server, over pooled connections.")
final class ReverseProxy extends WebServer {
    @SuppressWarnings("NullAway.Init") // It is required.
    @Option(
            names = "--to",
            required = true,
            paramLabel = "HOST:PORT",
            converter = HostAndPort.Parser.class,
            description = "The server.")
    HostAndPort origin;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long that may take to begin a response (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 60;

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        var clientCodec = HttpRelay.clientCodec().headTimeout(Duration.ofSeconds(timeoutSeconds));
        // With a pool for each loop, an exchange stays on one thread.
        var pools = new ConcurrentHashMap<EventLoop, ChannelPool>();
        return pipeline -> {
            ChannelPool pool = pools.computeIfAbsent(pipeline.channel().eventLoop(), loop -> {
                var bootstrap = new Bootstrap(loop).pipeline(p -> p.addLast(clientCodec.buildHttp1()));
                return ChannelPool.builder(bootstrap, origin.host(), origin.port())
                        .maxConnections(4096)
                        .build();
            });
            pipeline.addLast(HttpRelay.serverCodec().build(exchange -> exchange.addLast(HttpRelay.to(pool))));
        };
    }
}
