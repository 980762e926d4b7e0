package io.reactor.examples;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.codec.DelimitedFrames;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One room. A member that falls far behind is dropped, and a quiet room gets heartbeats. */
@Command(name = "chat", description = "Sends each line to everyone who is connected, its sender included.")
final class Chat extends StreamServer {
    private static final byte[] LINE_END = {'\n'};

    @Option(
            names = "--heartbeat-millis",
            paramLabel = "N",
            description =
                    "Sends an empty line after this long without output, or never if 0 (default: ${DEFAULT-VALUE}).")
    long heartbeatMillis = 30_000;

    private final ChannelGroup room = new ChannelGroup();

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        Duration heartbeat = ChannelOption.WRITE_IDLE_TIME.validate(Duration.ofMillis(heartbeatMillis));
        return pipeline -> {
            // A CR stays part of its line. Otherwise a line that ended in two could not be written again.
            pipeline.addLast(DelimitedFrames.of(DelimitedFrames.DEFAULT_MAX_LINE_BYTES, LINE_END), new Member());
            pipeline.channel().setOption(ChannelOption.WRITE_IDLE_TIME, heartbeat);
        };
    }

    private final class Member extends ChannelHandler {
        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            room.add(ctx.channel());
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object line) {
            room.broadcast(line);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event == ChannelEvent.WRITE_IDLE) {
                ctx.write(Buffer.wrap(new byte[0]));
            } else if (event == ChannelEvent.DRAIN) {
                ctx.channel().close();
            } else {
                ctx.fireUserEventTriggered(event);
            }
        }
    }
}
