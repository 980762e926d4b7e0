package io.reactor.benchmarks.ours;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.shared.Announcement;
import io.reactor.benchmarks.shared.Work;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.function.Consumer;

/** The life of our programs. They use the public API with default settings, on one loop. */
final class Serving {
    private Serving() {}

    static EventLoopGroup oneLoop() {
        return EventLoopGroup.builder()
                .threads(1)
                .transport(Settings.transportOfThisJvm())
                .build();
    }

    static void serve(Consumer<ChannelPipeline> pipeline) throws InterruptedException {
        try (var loops = oneLoop()) {
            untilClosed(listen(loops, Work.ANY_PORT, pipeline), loops);
        }
    }

    static Channel listen(EventLoopGroup loops, SocketAddress address, Consumer<ChannelPipeline> pipeline)
            throws InterruptedException {
        return new ServerBootstrap(loops).childPipeline(pipeline).bind(address).await();
    }

    static void untilClosed(Channel listener, EventLoopGroup loops) throws InterruptedException {
        Announcement.print(Objects.requireNonNull(listener.localAddress()), loops.transport());
        listener.closeFuture().await();
    }
}
