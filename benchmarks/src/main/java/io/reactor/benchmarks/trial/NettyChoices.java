package io.reactor.benchmarks.trial;

import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import java.util.List;

/** What Netty may use in a row. The first of each list is the one to start with. */
public record NettyChoices(
        List<NettyTransport> transports, List<NettyAllocator> allocators, List<NettyPipeline> pipelines) {
    public static final List<NettyAllocator> ALLOCATORS = List.of(NettyAllocator.ADAPTIVE, NettyAllocator.POOLED);

    public boolean areSeveral() {
        return transports.size() * allocators.size() * pipelines.size() > 1;
    }

    NettyVariant first() {
        return new NettyVariant(transports.getFirst(), allocators.getFirst(), pipelines.getFirst());
    }

    boolean allow(NettyVariant variant) {
        return transports.contains(variant.transport())
                && allocators.contains(variant.allocator())
                && pipelines.contains(variant.pipeline());
    }
}
