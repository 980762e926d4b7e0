package com.example.echo;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.net.InetSocketAddress;

/** Sends back every byte, on a free port of the loopback address. */
public final class Echo {
    private Echo() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (var loops = EventLoopGroup.create()) {
            Channel listener = new ServerBootstrap(loops)
                    .childPipeline(p -> p.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                    .bind("127.0.0.1", 0)
                    .await();
            int port = ((InetSocketAddress) listener.localAddress()).getPort();
            System.out.println("echo on port " + port + " using " + loops.transport());
            listener.closeFuture().await();
        }
    }
}
