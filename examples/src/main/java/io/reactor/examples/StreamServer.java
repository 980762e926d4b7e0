package io.reactor.examples;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A server of connections, over TCP or a Unix socket. */
abstract class StreamServer extends Server {
    @Option(names = "--unix", paramLabel = "PATH", description = "Listens on a Unix socket instead of a port.")
    @Nullable
    Path unixPath;

    /** Returns what sets up each connection. */
    abstract Consumer<ChannelPipeline> childPipeline() throws IOException;

    @Override
    final Future<Channel> bind(EventLoopGroup loops) throws IOException {
        var bootstrap = new ServerBootstrap(loops).childPipeline(childPipeline());
        if (unixPath == null) {
            return bootstrap.bind(host, port);
        }
        CommandLine line = Objects.requireNonNull(command).commandLine();
        if (line.getParseResult().hasMatchedOption("--host")
                || line.getParseResult().hasMatchedOption("--port")) {
            throw new ParameterException(line, "--unix cannot be combined with --host or --port");
        }
        return bootstrap.bind(UnixDomainSocketAddress.of(unixPath));
    }
}
