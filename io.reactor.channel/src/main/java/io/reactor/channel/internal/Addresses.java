package io.reactor.channel.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** Making, resolving and printing socket addresses. */
public final class Addresses {
    private Addresses() {}

    /** Returns a resolved address for a literal, and an unresolved one for a name. */
    public static InetSocketAddress of(String host, int port) {
        InetAddress literal;
        try {
            literal = InetAddress.ofLiteral(host);
        } catch (IllegalArgumentException notALiteral) {
            return InetSocketAddress.createUnresolved(host, port);
        }
        return new InetSocketAddress(literal, port);
    }

    /** Returns the address that covers both IP versions, where the system has both. */
    public static InetSocketAddress wildcard(int port) {
        try (var _ = ServerSocketChannel.open(StandardProtocolFamily.INET6)) {
            return of("::", port);
        } catch (IOException | UnsupportedOperationException noIpv6) {
            return of("0.0.0.0", port);
        }
    }

    static boolean needsLookup(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress inet && inet.isUnresolved();
    }

    /** Blocks if the address needs a lookup. */
    static SocketAddress resolve(SocketAddress address) throws UnknownHostException {
        if (!(address instanceof InetSocketAddress inet)) {
            throw new IllegalArgumentException(
                    "Unsupported kind of address: " + address.getClass().getName());
        }
        return inet.isUnresolved()
                ? new InetSocketAddress(InetAddress.getByName(inet.getHostString()), inet.getPort())
                : inet;
    }

    static String format(@Nullable SocketAddress address) {
        if (address instanceof InetSocketAddress inet) {
            String host = inet.getHostString();
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + inet.getPort();
        }
        return String.valueOf(address);
    }
}
