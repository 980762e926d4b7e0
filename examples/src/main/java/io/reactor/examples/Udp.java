package io.reactor.examples;

import io.reactor.base.Future;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.EventLoopGroup;
import picocli.CommandLine.Command;

/** Returns each datagram to its sender. */
@Command(name = "udp", description = "Sends back every UDP datagram.")
final class Udp extends Server {
    @Override
    Future<DatagramChannel> bind(EventLoopGroup loops) {
        return new DatagramBootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, datagram) -> ctx.write(datagram))))
                .bind(host, port);
    }
}
