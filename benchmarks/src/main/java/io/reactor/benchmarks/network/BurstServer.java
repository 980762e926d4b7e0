package io.reactor.benchmarks.network;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyDatagrams;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.EventLoopGroup;

/** Our side of the burst rows, for which there is no example. It uses the public API with default settings. */
final class BurstServer {
    private BurstServer() {}

    static void main() throws InterruptedException {
        try (var loops = EventLoopGroup.builder()
                .threads(1)
                .transport(Settings.transportOfThisJvm())
                .build()) {
            DatagramChannel socket = new DatagramBootstrap(loops)
                    .pipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead(Datagram.class, (ctx, request) -> {
                        for (int i = 0; i < NettyDatagrams.BURST; i++) {
                            ctx.write(request.share());
                        }
                    })))
                    .bind("127.0.0.1", 0)
                    .await();
            int port = socket.localAddress().getPort();
            System.out.printf("bursts listening on 127.0.0.1:%d using %s%n", port, loops.transport());
            socket.closeFuture().await();
        }
    }
}
