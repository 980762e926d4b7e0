import org.jspecify.annotations.NullMarked;

/** The epoll and io_uring transports, for x86-64 and aarch64. Event loop groups find them by themselves. */
@NullMarked
module io.reactor.natives.linux {
    requires io.reactor.natives.posix;

    provides io.reactor.channel.spi.TransportProvider with
            io.reactor.natives.linux.EpollTransport,
            io.reactor.natives.linux.UringTransport;
}
