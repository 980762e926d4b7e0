package io.reactor.benchmarks.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringBufferRingConfig;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.channel.uring.IoUringDatagramChannel;
import io.netty.channel.uring.IoUringFixedBufferRingAllocator;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringIoHandlerConfig;
import io.netty.channel.uring.IoUringServerDomainSocketChannel;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.channel.uring.IoUringSocketChannel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.List;

/** Netty's transports. */
public enum NettyTransport {
    EPOLL("epoll"),
    IO_URING("io_uring"),
    /** Netty turns multishot receives on by itself once a channel has a buffer ring. */
    IO_URING_BUFFER_RING("io_uring with buffer ring"),
    NIO("nio");

    private static final String PROPERTY = "bench.netty.transport";
    private static final int SUBMISSION_ENTRIES = 1024;
    private static final String CONNECTIONS_PROPERTY = "bench.netty.connections";
    private static final short BUFFER_GROUP = 1;
    private static final short RING_BUFFERS = 512;
    private static final int RING_BUFFER_BYTES = 32 << 10;

    private final String label;

    NettyTransport(String label) {
        this.label = label;
    }

    /** Returns the transport whose {@link #flag} this JVM was given, or else epoll. */
    public static NettyTransport chosen() {
        return valueOf(System.getProperty(PROPERTY, EPOLL.name()));
    }

    /** Returns the JVM flags that keep io_uring's completion queue from overflowing under this many connections. */
    public static List<String> flagsFor(int connections) {
        return connections > SUBMISSION_ENTRIES ? List.of("-D" + CONNECTIONS_PROPERTY + "=" + connections) : List.of();
    }

    public String flag() {
        return "-D" + PROPERTY + "=" + name();
    }

    public boolean isAvailable() {
        return switch (this) {
            case NIO -> true;
            case EPOLL -> Epoll.isAvailable();
            case IO_URING -> IoUring.isAvailable();
            case IO_URING_BUFFER_RING -> IoUring.isAvailable() && IoUring.isRegisterBufferRingSupported();
        };
    }

    /** Starts a group of one loop, in a JVM that has Netty's tuning flags. */
    public EventLoopGroup startLoop() {
        NettyTuning.verify();
        return startLoops(1);
    }

    EventLoopGroup startLoops(int count) {
        if (this == NIO) {
            return new MultiThreadIoEventLoopGroup(count, NioIoHandler.newFactory());
        }
        if (this == EPOLL) {
            return new MultiThreadIoEventLoopGroup(count, EpollIoHandler.newFactory());
        }
        var config = new IoUringIoHandlerConfig().setRingSize(SUBMISSION_ENTRIES);
        Integer connections = Integer.getInteger(CONNECTIONS_PROPERTY);
        if (connections != null) {
            config.setCqSize(Integer.highestOneBit(4 * connections));
        }
        if (this == IO_URING_BUFFER_RING) {
            config.setBufferRingConfig(IoUringBufferRingConfig.builder()
                    .bufferGroupId(BUFFER_GROUP)
                    .bufferRingSize(RING_BUFFERS)
                    .batchSize(RING_BUFFERS / 2)
                    .allocator(new IoUringFixedBufferRingAllocator(ByteBufAllocator.DEFAULT, RING_BUFFER_BYTES))
                    .build());
        }
        return new MultiThreadIoEventLoopGroup(count, IoUringIoHandler.newFactory(config));
    }

    public ChannelFactory<Channel> socketChannels() {
        return switch (this) {
            case EPOLL -> EpollSocketChannel::new;
            case IO_URING, IO_URING_BUFFER_RING -> IoUringSocketChannel::new;
            case NIO -> NioSocketChannel::new;
        };
    }

    ChannelFactory<Channel> datagramChannels() {
        return switch (this) {
            case EPOLL -> () -> new EpollDatagramChannel(SocketProtocolFamily.INET);
            case IO_URING, IO_URING_BUFFER_RING -> () -> new IoUringDatagramChannel(SocketProtocolFamily.INET);
            case NIO -> () -> new NioDatagramChannel(SocketProtocolFamily.INET);
        };
    }

    private ChannelFactory<ServerChannel> listeners() {
        return switch (this) {
            case EPOLL -> EpollServerSocketChannel::new;
            case IO_URING, IO_URING_BUFFER_RING -> IoUringServerSocketChannel::new;
            case NIO -> NioServerSocketChannel::new;
        };
    }

    private ChannelFactory<ServerChannel> unixListeners() {
        return switch (this) {
            case EPOLL -> EpollServerDomainSocketChannel::new;
            case IO_URING, IO_URING_BUFFER_RING -> IoUringServerDomainSocketChannel::new;
            case NIO -> NioServerDomainSocketChannel::new;
        };
    }

    SocketAddress unixAddress(String path) {
        return this == NIO ? UnixDomainSocketAddress.of(path) : new DomainSocketAddress(path);
    }

    public Bootstrap connector(EventLoopGroup loop) {
        var bootstrap = new Bootstrap().group(loop).channelFactory(socketChannels());
        return this == IO_URING_BUFFER_RING
                ? bootstrap.option(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, BUFFER_GROUP)
                : bootstrap;
    }

    public ServerBootstrap bootstrap(EventLoopGroup loop) {
        return bootstrap(loop, false);
    }

    ServerBootstrap bootstrap(EventLoopGroup loop, boolean unix) {
        var bootstrap = new ServerBootstrap().group(loop).channelFactory(unix ? unixListeners() : listeners());
        return this == IO_URING_BUFFER_RING
                ? bootstrap.childOption(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, BUFFER_GROUP)
                : bootstrap;
    }

    @Override
    public String toString() {
        return label;
    }
}
