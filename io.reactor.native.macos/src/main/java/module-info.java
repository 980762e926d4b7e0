import org.jspecify.annotations.NullMarked;

/** The kqueue transport, for arm64 and x86-64. An event loop group uses it when asked to by name. */
@NullMarked
@SuppressWarnings("module") // The tests' module is compiled later.
module io.reactor.natives.macos {
    requires io.reactor.natives.posix;

    exports io.reactor.natives.macos to
            io.reactor.natives.test;

    provides io.reactor.channel.spi.TransportProvider with
            io.reactor.natives.macos.KqueueTransport;
}
