package io.reactor.benchmarks.network;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;

/** One way to set up Netty's server. */
record NettyVariant(NettyTransport transport, NettyAllocator allocator, NettyPipeline pipeline) {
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
        return transport + ", " + allocator + ", " + pipeline;
    }
}
