package io.reactor.examples;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.codec.LengthFrames;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Decodes each frame and encodes it again. */
@Command(
        name = "frames",
        description = "Sends back every frame. Each is behind a 4-byte big-endian length that does not count itself.")
final class Frames extends StreamServer {
    @Option(names = "--max-frame", paramLabel = "BYTES", description = "The longest frame (default: ${DEFAULT-VALUE}).")
    int maxFrameBytes = LengthFrames.DEFAULT_MAX_FRAME_BYTES;

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        var frames = LengthFrames.builder().maxFrameBytes(maxFrameBytes);
        return pipeline -> pipeline.addLast(frames.build(), ChannelHandler.onRead((ctx, frame) -> ctx.write(frame)));
    }
}
