package io.reactor.benchmarks.trial;

import io.reactor.benchmarks.harness.Settings;
import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import java.util.List;

/** One way to set Netty up. */
public record NettyVariant(NettyTransport transport, NettyAllocator allocator, NettyPipeline pipeline) {
    /** Applies the options that choose for Netty. A row that holds it to NIO keeps that. */
    public NettyVariant forcedBy(Settings settings) {
        return new NettyVariant(
                transport == NettyTransport.NIO
                        ? transport
                        : settings.nettyTransport().orElse(transport),
                settings.nettyAllocator().orElse(allocator),
                pipeline);
    }

    /** Returns the JVM flags that choose the transport and the allocator. */
    public List<String> flags() {
        return List.of(transport.flag(), allocator.flag());
    }

    NettyVariant with(NettyTransport other) {
        return new NettyVariant(other, allocator, pipeline);
    }

    NettyVariant with(NettyAllocator other) {
        return new NettyVariant(transport, other, pipeline);
    }

    NettyVariant with(NettyPipeline other) {
        return new NettyVariant(transport, allocator, other);
    }

    @Override
    public String toString() {
        return "Netty (" + transport + ", " + allocator + (pipeline == NettyPipeline.NONE ? "" : ", " + pipeline) + ")";
    }
}
