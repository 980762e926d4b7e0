package io.reactor.benchmarks.netty;

import java.util.Locale;

/** Netty's pooling allocators. */
public enum NettyAllocator {
    POOLED,
    ADAPTIVE;

    /** Returns the JVM flag that makes this the default allocator. */
    public String flag() {
        return "-Dio.netty.allocator.type=" + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
