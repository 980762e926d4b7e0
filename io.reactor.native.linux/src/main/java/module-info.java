import org.jspecify.annotations.NullMarked;

/** The epoll transport, for x86-64 and aarch64. Event loop groups find it by themselves. */
@NullMarked
module io.reactor.natives.linux {
    requires io.reactor.natives.posix;

    provides io.reactor.channel.spi.TransportProvider with
            io.reactor.natives.linux.EpollTransport;
}
