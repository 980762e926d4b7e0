package io.reactor.benchmarks.startup;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The smallest echo server. Its arguments are the port and the transport. */
final class OurEcho {
    private OurEcho() {}

    static void main(String[] arguments) throws InterruptedException {
        var loops = EventLoopGroup.builder()
                .threads(1)
                .transport(Transport.valueOf(arguments[1]))
                .build();
        new ServerBootstrap(loops)
                .childPipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])))
                .await();
    }
}
