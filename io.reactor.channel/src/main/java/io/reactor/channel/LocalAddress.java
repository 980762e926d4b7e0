package io.reactor.channel;

import java.io.Serial;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names a listener inside this JVM. Its connections work on any group, and carry any object as a message, without
 * copying, under the same rules for back-pressure and closing as a socket.
 */
public final class LocalAddress extends SocketAddress {
    @Serial
    private static final long serialVersionUID = 1;

    /** The name. */
    private final String name;

    private LocalAddress(String name) {
        this.name = Objects.requireNonNull(name, "name");
    }

    /** Returns the address with this name. */
    public static LocalAddress of(String name) {
        return new LocalAddress(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LocalAddress local && name.equals(local.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return "local:" + name;
    }
}
