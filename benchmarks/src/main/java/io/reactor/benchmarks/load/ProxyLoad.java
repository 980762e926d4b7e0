package io.reactor.benchmarks.load;

import io.reactor.benchmarks.netty.NettyParts;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.Selector;
import java.util.List;

/** A load for a proxy. The echo server behind it runs in this JVM, on the load generator's core, for both sides alike. */
public final class ProxyLoad implements Load {
    private final Load traffic;
    private int originPort;

    public ProxyLoad(Load traffic) {
        this.traffic = traffic;
    }

    @Override
    public int clients() {
        return traffic.clients();
    }

    @Override
    public int readBytes() {
        return traffic.readBytes();
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return traffic.open(number, server, selector);
    }

    @Override
    public List<String> nettyFlags() {
        return List.of(NettyParts.originFlag(originPort()));
    }

    @Override
    public List<String> serverOptions() {
        return List.of("--to", "127.0.0.1:" + originPort());
    }

    /** The origin's thread inherits the core of the one that starts it, and ends with the JVM. */
    private int originPort() {
        if (originPort == 0) {
            var loop = EventLoopGroup.builder()
                    .threads(1)
                    .threadFactory(Thread.ofPlatform().daemon().factory())
                    .build();
            Channel origin = new ServerBootstrap(loop)
                    .childPipeline(
                            pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                    .bind("127.0.0.1", 0)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            originPort = ((InetSocketAddress) origin.localAddress()).getPort();
        }
        return originPort;
    }
}
