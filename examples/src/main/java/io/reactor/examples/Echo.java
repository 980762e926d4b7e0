package io.reactor.examples;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

/** Returns bytes as they come. */
@Command(name = "echo", description = "Sends back every byte.")
final class Echo extends StreamServer {
    @Override
    Consumer<ChannelPipeline> childPipeline() {
        return pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes)));
    }
}
