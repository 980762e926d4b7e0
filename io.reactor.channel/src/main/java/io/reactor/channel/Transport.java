package io.reactor.channel;

import java.util.Locale;

/** The way that event loops reach the operating system. */
public enum Transport {
    /** The fastest one that works here, found by trying. */
    AUTO,
    /** Linux epoll. Needs the module {@code io.reactor.natives.linux}, and native access. */
    EPOLL,
    /** The JDK's selector. Works everywhere. */
    NIO;

    /** Returns the name in lower case. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
