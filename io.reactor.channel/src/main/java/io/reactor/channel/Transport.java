package io.reactor.channel;

import java.util.Locale;

/** The way that event loops reach the operating system. */
public enum Transport {
    /** {@link #EPOLL} if it works here, which is found by trying, and otherwise {@link #NIO}. */
    AUTO,
    /** Linux epoll. Needs the module {@code io.reactor.natives.linux}, and native access. */
    EPOLL,
    /** Linux io_uring, from kernel 6.1. Needs what epoll needs. Containers often block it. Never chosen automatically. */
    IO_URING,
    /** macOS kqueue. Needs the module {@code io.reactor.natives.macos}, and native access. Never chosen automatically. */
    KQUEUE,
    /** The JDK's selector. Works everywhere. */
    NIO;

    /** Returns the name in lower case. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
