import org.jspecify.annotations.NullMarked;

/** Futures, serial executors, message ownership and typed attributes. */
@NullMarked
@SuppressWarnings("module") // The modules that see the internals are compiled later.
module io.reactor.base {
    requires static transitive org.jspecify;
    requires org.slf4j;

    exports io.reactor.base;
    exports io.reactor.base.internal to
            io.reactor.buffer,
            io.reactor.channel,
            io.reactor.codec,
            io.reactor.http,
            io.reactor.tls,
            io.reactor.natives.openssl,
            io.reactor.natives.posix,
            io.reactor.natives.linux,
            io.reactor.natives.macos,
            io.reactor.benchmarks;

    uses org.slf4j.spi.SLF4JServiceProvider;
}
